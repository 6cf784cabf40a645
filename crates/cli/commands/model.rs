//! `diana model`: describe a model, or move one between diana and HTK.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, ensure};
use diana_acoustic::{Model, Role, htk};
use diana_decision::{Axis, Parameters};
use diana_features::{Analysis, Context, FrontEnd, Normalisation};
use diana_formats::Output;

use crate::console::{self, Outcome};
use crate::decision_options::as_option;
use crate::options::ModelOption;

/// Describe an acoustic model, set its thresholds, or import or export one as HTK files
#[derive(clap::Args)]
#[command(after_help = "Example:\n  diana model show speaker.diana")]
pub struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Describe a model: its features, phones, size, default thresholds and history
    #[command(after_help = "Example:\n  diana model show speaker.diana")]
    Show(Chosen),
    Set(SetArgs),
    Import(ImportArgs),
    Export(ExportArgs),
}

/// The model, with or without `--model` before it.
#[derive(clap::Args)]
struct Chosen {
    /// The model, if it is not given with --model
    #[arg(value_name = "MODEL", conflicts_with = "model")]
    path: Option<PathBuf>,

    #[command(flatten)]
    option: ModelOption,
}

/// Copy a model with other default thresholds
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  diana model set imported.diana --theta-lb 70 --theta-wc 240 -o listener.diana"
)]
struct SetArgs {
    #[command(flatten)]
    model: Chosen,

    /// Where to write the copy
    #[arg(long, short, value_name = "MODEL")]
    output: PathBuf,

    /// The largest difference at which a stimulus is a word
    #[arg(long, value_name = "X", required_unless_present = "theta_wc")]
    theta_lb: Option<f64>,

    /// The lead with which a word wins early
    #[arg(long, value_name = "X")]
    theta_wc: Option<f64>,
}

/// Convert an HTK model, with the features that it was trained on
#[derive(clap::Args)]
#[command(after_help = "Example:\n  diana model import macros hmmdefs --config hcopy.cfg -o p2fa.diana")]
struct ImportArgs {
    /// HTK master macro files in text form, shared macros first
    #[arg(required = true, value_name = "MMF")]
    definitions: Vec<PathBuf>,

    /// The configuration that HCopy made the model's features with
    #[arg(long, short, value_name = "FILE")]
    config: PathBuf,

    /// Where to write the model
    #[arg(long, short, value_name = "MODEL")]
    output: PathBuf,

    /// The HMM list, needed for tied triphones (`tiedlist`) [default: every HMM that is defined]
    #[arg(long, value_name = "FILE")]
    hmm_list: Option<PathBuf>,

    /// The rate of the training audio, if the configuration has no SOURCERATE [default: 16000]
    #[arg(long, value_name = "HZ")]
    sample_rate: Option<u32>,

    /// The HMM for the silence around a word [default: sil]
    #[arg(long, value_name = "NAME")]
    silence: Option<String>,

    #[arg(long, value_name = "NAMES", value_delimiter = ',', num_args = 0..)]
    #[arg(help = format!("The HMMs that are noises, not phones [default: {}]", htk::USUAL_NON_SPEECH.join(",")))]
    non_speech: Option<Vec<String>>,
}

/// Write a monophone model as an HTK master macro file
///
/// Its list of HMMs (.hmmlist) and HCopy's configuration (.cfg) are written beside it, unless those exist.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  diana model export speaker.diana -o speaker.mmf")]
struct ExportArgs {
    #[command(flatten)]
    model: Chosen,

    /// Where to write the master macro file
    #[arg(long, short, value_name = "MMF")]
    output: PathBuf,
}

pub fn run(args: Args) -> Result<Outcome> {
    match args.action {
        Action::Show(chosen) => std::io::stdout().write_all(describe(&chosen.load()?).as_bytes())?,
        Action::Set(args) => set(args)?,
        Action::Import(args) => import(args)?,
        Action::Export(args) => export(args)?,
    }
    Ok(Outcome::Complete)
}

impl Chosen {
    fn path(&self) -> Option<&Path> {
        self.path.as_deref().or(self.option.model.as_deref())
    }

    fn load(&self) -> Result<Model> {
        Ok(diana::load_model(self.path())?)
    }
}

fn set(args: SetArgs) -> Result<()> {
    let output = Output::new(&args.output, &Vec::from_iter(args.model.path().map(PathBuf::from)))?;
    let mut model = args.model.load()?;
    for (axis, value) in [(Axis::ThetaLb, args.theta_lb), (Axis::ThetaWc, args.theta_wc)] {
        let Some(value) = value else { continue };
        let mut parameters = Parameters::default();
        axis.set(&mut parameters, value);
        parameters.validate().map_err(as_option)?;
        diana::store_default(&mut model, axis, value);
        model.history.push(format!("The default {} was set to {value}.", axis.name()));
    }
    Ok(output.write(&model.to_bytes())?)
}

fn import(args: ImportArgs) -> Result<()> {
    let ImportArgs { definitions, config, output, hmm_list, sample_rate, silence, non_speech } = args;
    let inputs: Vec<PathBuf> = definitions.iter().chain([&config]).chain(&hmm_list).cloned().collect();
    let output = Output::new(&output, &inputs)?;
    let model = htk::Import { definitions, config, hmm_list, sample_rate, silence, non_speech }.read()?;
    output.write(&model.to_bytes())?;
    console::note(describe(&model).trim_end());
    Ok(())
}

fn export(args: ExportArgs) -> Result<()> {
    let inputs: Vec<PathBuf> = args.model.path().into_iter().map(PathBuf::from).collect();
    let is_companion = args.output.extension().is_some_and(|found| found == "cfg" || found == "hmmlist");
    ensure!(
        !is_companion,
        "{} is the name of a file written beside the MMF. End it in .mmf",
        args.output.display()
    );
    let exported = htk::export(&args.model.load()?).context(
        "this model's phones depend on their context, and only monophones can be exported. \
         `diana train --recipe paper` makes monophones",
    )?;
    Output::new(&args.output, &inputs)?.write(exported.mmf.as_bytes())?;
    write_beside(&args.output.with_extension("hmmlist"), &exported.hmm_list)?;
    match exported.config {
        Some(config) => write_beside(&args.output.with_extension("cfg"), &config)?,
        None => console::warn(
            "HCopy cannot compute this model's features. Make them with `diana features --model`",
        ),
    }
    Ok(())
}

/// The user didn't name this file, so one that is already there is theirs to keep.
fn write_beside(path: &Path, text: &str) -> Result<()> {
    match std::fs::read(path) {
        Ok(old) if old == text.as_bytes() => {}
        Ok(_) => console::warn(format_args!("{} was kept, and differs from this model's", path.display())),
        Err(_) => {
            Output::new(path, &[])?.write(text.as_bytes())?;
            console::note(format_args!("Also wrote {}", path.display()));
        }
    }
    Ok(())
}

fn describe(model: &Model) -> String {
    let Model { front_end, hmms, .. } = model;
    let names = |role| -> Vec<&str> {
        hmms.all().iter().filter(|hmm| hmm.role == role).map(|hmm| hmm.name.as_str()).collect()
    };
    let kind = if hmms.is_context_dependent() { "in context (triphones)" } else { "monophones" };
    let defaults = model.defaults.iter().map(|(name, value)| format!("{name} = {value}"));
    let mut lines = vec![
        ("Sample rate", format!("{} Hz", front_end.sample_rate)),
        ("Features", describe_features(front_end)),
        ("Phones", format!("{} {kind}: {}", hmms.phones().len(), names(Role::Phone).join(" "))),
        ("Silence", names(Role::Silence).join(" ")),
        ("Pause", names(Role::Pause).join(" ")),
        ("Noise", names(Role::Noise).join(" ")),
        ("States", hmms.state_count().to_string()),
        ("Gaussians", model.gaussians().to_string()),
        ("Defaults", defaults.collect::<Vec<_>>().join(", ")),
    ];
    lines.extend(
        model.history.iter().enumerate().map(|(n, step)| (if n == 0 { "History" } else { "" }, step.clone())),
    );
    lines
        .iter()
        .map(|(name, value)| format!("{name:13}{}\n", if value.is_empty() { "none" } else { value }))
        .collect()
}

fn describe_features(front_end: &FrontEnd) -> String {
    if let Some(kind) = front_end.htk_kind() {
        return format!("{} ({kind})", front_end.dimension());
    }
    let analysis = if front_end.analysis == Analysis::Mfcc { "MFCC" } else { "PLP" };
    let normalisation = match front_end.normalisation {
        Normalisation::None => "",
        Normalisation::Mean => ", less the file's mean",
        Normalisation::Level => ", less the file's level",
    };
    let context = match front_end.context {
        Context::Deltas { orders, .. } => format!("with {orders} orders of deltas"),
        Context::Splice { each_side } => format!("spliced over {} frames", 2 * each_side + 1),
    };
    let transform = if front_end.transform.is_some() { ", transformed" } else { "" };
    let (dimension, statics) = (front_end.dimension(), front_end.static_dimension());
    format!("{dimension} ({statics} {analysis} coefficients{normalisation}, {context}{transform})")
}
