//! `diana features`: each recording's frames, as files for HTK or NumPy, or as one table.

use std::path::{Path, PathBuf};

use anyhow::Result;
use diana_acoustic::htk::config_error;
use diana_features::{Extractor, FRAME_MS, FrontEnd, ParameterKind, to_htk_file, to_npy_file};
use diana_formats::{
    Audio, Error, OutputFolder, RowFormat, Rows, TableWriter, find_audio, output_names, read_text,
};
use ndarray::Array2;

use crate::console::{self, Failures, Outcome};

const MAX_SECONDS: f64 = 2.0 * 3_600.0;

/// Write the acoustic features of recordings, for HTK, NumPy or R
///
/// By default they are the paper's, as HTK computes them: 12 MFCCs and c0 less their means, with deltas and
/// accelerations, from 25 ms windows every 10 ms.
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  diana features stimuli/ -o features/ --format npy\n  diana features stimuli/ -o features.csv"
)]
pub struct Args {
    /// Recordings, or folders to search
    #[arg(required = true, value_name = "AUDIO")]
    audio: Vec<PathBuf>,

    /// A folder to get a file for each recording, or one .csv, .tsv or .json table for them all
    #[arg(long, short, value_name = "FOLDER")]
    output: PathBuf,

    /// The kind of file to write into the folder
    #[arg(long, short, value_enum, default_value_t = Format::Htk)]
    format: Format,

    /// Compute the features that this model hears
    #[arg(long, short, value_name = "FILE", conflicts_with_all = ["config", "sample_rate"])]
    model: Option<PathBuf>,

    /// Compute the features that this HCopy configuration describes
    #[arg(long, short, value_name = "FILE")]
    config: Option<PathBuf>,

    /// The rate that recordings are brought to, unless the configuration sets SOURCERATE
    #[arg(long, value_name = "HZ", default_value_t = 16_000)]
    sample_rate: u32,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// HTK parameter files (.htk)
    Htk,
    /// NumPy arrays, frames by coefficients (.npy)
    Npy,
}

pub fn run(args: Args) -> Result<Outcome> {
    let front_end = args.front_end()?;
    let extractor = Extractor::new(&front_end);
    let found = find_audio(&args.audio);
    let mut failures = Failures::default();
    found.problems.iter().for_each(|problem| failures.report(problem));
    let inputs: Vec<PathBuf> = found.files.iter().chain(&args.model).chain(&args.config).cloned().collect();
    let frames = |path: &Path| -> Result<Array2<f32>, Error> {
        let audio = Audio::read(path, MAX_SECONDS)?;
        let features = extractor.features(&audio.samples, audio.sample_rate);
        Ok(features.map_err(|fault| Error::new(path, fault.to_string()))?.with_blanks_filled())
    };

    let extension = args.output.extension().unwrap_or_default().to_ascii_lowercase();
    if ["csv", "tsv", "json"].iter().any(|table| extension == *table) {
        let names = front_end.coefficient_names();
        let columns: Vec<&str> =
            ["file", "time_ms"].into_iter().chain(names.iter().map(String::as_str)).collect();
        let mut table = TableWriter::create(Some(&args.output), &columns, &inputs)?;
        let format = table.format();
        let work = |path: &PathBuf| Ok(rows(&format, path, &frames(path)?));
        let outcome = convert(&found.files, failures, work, |rows| table.append(&rows))?;
        table.finish()?;
        return Ok(outcome);
    }
    let folder = OutputFolder::new(&args.output, &inputs)?;
    let kind = front_end.htk_kind().unwrap_or(ParameterKind::USER);
    let extension = match args.format {
        Format::Htk => "htk",
        Format::Npy => "npy",
    };
    let jobs: Vec<_> = found.files.iter().zip(output_names(&found.files, extension)).collect();
    let work = |(path, name): &(&PathBuf, PathBuf)| match args.format {
        Format::Htk => folder.write(name, &to_htk_file(frames(path)?.view(), kind)),
        Format::Npy => folder.write(name, &to_npy_file(frames(path)?.view())),
    };
    convert(&jobs, failures, work, |_| Ok(()))
}

impl Args {
    fn front_end(&self) -> Result<FrontEnd> {
        if let Some(path) = &self.model {
            return Ok(diana::load_model(Some(path))?.front_end);
        }
        if let Some(path) = &self.config {
            let front_end = FrontEnd::from_htk_config(&read_text(path)?, self.sample_rate);
            return Ok(front_end.map_err(|fault| config_error(path, fault))?);
        }
        let front_end = FrontEnd { conditioning: None, ..FrontEnd::paper(self.sample_rate) };
        front_end.validate()?;
        Ok(front_end)
    }
}

/// Does `work` for each recording, naming those that fail.
fn convert<T: Sync, R: Send>(
    recordings: &[T],
    mut failures: Failures,
    work: impl Fn(&T) -> Result<R, Error> + Sync,
    mut keep: impl FnMut(R) -> Result<(), Error> + Send,
) -> Result<Outcome> {
    let (progress, mut used) = (console::progress(recordings.len(), "Computing features"), 0);
    diana::for_each_in_order(recordings, work, |_, result| {
        progress.inc(1);
        used += usize::from(result.is_ok());
        result.map_err(|error| failures.report(error)).map_or(Ok(()), &mut keep)
    })?;
    failures.outcome(used, "recordings")
}

fn rows(format: &RowFormat, path: &Path, frames: &Array2<f32>) -> Rows {
    let (mut rows, file) = (format.rows(), path.to_string_lossy());
    for (index, frame) in frames.outer_iter().enumerate() {
        rows.text(&file).fixed(index as f64 * FRAME_MS, 0);
        frame.iter().fold(&mut rows, |rows, &value| rows.fixed(value, 5)).end();
    }
    rows
}
