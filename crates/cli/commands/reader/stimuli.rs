//! `diana reader stimuli`: words, pseudowords and random strings, made as Norris made his.

use anyhow::{Result, ensure};
use diana_behaviour::Seed;
use diana_formats::TableWriter;
use diana_lexicon::normalise_word;
use diana_reader::{Band, PSEUDOWORD, RANDOM_STRING, Recipe};

use super::options::VocabularyOptions;
use crate::console::{self, Outcome};
use crate::options::{SeedOption, TableOutput};

/// Make stimuli: words in frequency bands, pseudowords with those words' vowels changed, and random strings
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  diana reader stimuli --length 4,5,6 --band rare=0.1:1 --band common=50: -o stimuli.csv"
)]
pub struct Args {
    /// The numbers of letters
    #[arg(long, value_name = "N,...", value_delimiter = ',', default_value = "5")]
    length: Vec<usize>,

    /// A condition's name and its frequencies per million words; repeat it for more
    #[arg(long, value_name = "NAME=FROM:TO", value_parser = band, default_values = ["high=78:", "low=4:6", "very_low=0.2:0.6"])]
    band: Vec<Band>,

    /// How many words to take from each band
    #[arg(long, value_name = "N", default_value_t = 200, value_parser = clap::value_parser!(u32).range(1..))]
    per_band: u32,

    /// The letters that count as vowels
    #[arg(long, value_name = "LETTERS", default_value = "aeiou")]
    vowels: String,

    /// The number of words in the corpus that was counted [default: the sum of the counts]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    corpus_size: Option<u64>,

    #[command(flatten)]
    seed: SeedOption,

    #[command(flatten)]
    output: TableOutput,

    #[command(flatten)]
    vocabulary: VocabularyOptions,
}

pub fn run(args: Args) -> Result<Outcome> {
    let columns = ["item", "condition", "count", "per_million", "base"];
    let mut table = TableWriter::create(args.output.output.as_deref(), &columns, &args.vocabulary.inputs())?;
    let (vocabulary, total) = args.vocabulary.load()?;
    let recipe = Recipe {
        lengths: args.length,
        bands: args.band,
        per_band: args.per_band as usize,
        vowels: normalise_word(&args.vowels).chars().collect(),
        corpus_size: args.corpus_size.map_or(total, |size| size as f64),
    };
    let stimuli = recipe.make(&vocabulary, Seed::new(args.seed.seed));
    ensure!(!stimuli.is_empty(), "no word has such a length and frequency. Change --length or --band");

    let made = |condition: &str| stimuli.iter().filter(|stimulus| stimulus.condition == condition).count();
    for band in recipe.bands.iter().filter(|band| made(&band.name) < recipe.per_band) {
        console::warn(format_args!("the band {} has only {} words", band.name, made(&band.name)));
    }
    if made(PSEUDOWORD) == 0 {
        console::warn("no pseudoword could be made. Name this alphabet's vowels with --vowels");
    }
    let mut rows = table.rows();
    for stimulus in &stimuli {
        let count = vocabulary.count(&stimulus.item).unwrap_or(f64::NAN);
        rows.text(&stimulus.item)
            .text(&stimulus.condition)
            .number(count)
            .fixed(count * 1e6 / recipe.corpus_size, 3);
        rows.optional_text(stimulus.base.as_deref()).end();
    }
    table.append(&rows)?;
    table.finish()?;
    Ok(Outcome::Complete)
}

fn band(text: &str) -> Result<Band, &'static str> {
    const FORM: &str = "a band looks like low=4:6, or high=78: for one with no upper end";
    let (name, (from, to)) =
        text.split_once('=').and_then(|(name, range)| Some((name, range.split_once(':')?))).ok_or(FORM)?;
    let end = |text: &str, open: f64| if text.is_empty() { Ok(open) } else { text.parse().map_err(|_| FORM) };
    let (lowest, highest) = (end(from, 0.0)?, end(to, f64::INFINITY)?);
    if [PSEUDOWORD, RANDOM_STRING].contains(&name) {
        return Err("that name is taken by the nonwords");
    }
    (lowest <= highest).then(|| Band { name: name.into(), lowest, highest }).ok_or(FORM)
}
