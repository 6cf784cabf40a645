//! Outputs that lose nothing.
//!
//! Each is written under a hidden name beside its destination and renamed when complete, so a kill or a
//! full disk leaves the old file or the whole new one. None may replace an input.

use std::collections::{HashMap, HashSet};
use std::fs::{self, File, OpenOptions};
use std::io::{self, BufWriter, Write};
use std::path::{self, Component, Path, PathBuf};
use std::sync::OnceLock;

use tempfile::TempPath;

use crate::audio::has_audio_extension;
use crate::{Error, Result};

/// A place where a file may be written. Make it before a long job, so that a bad path is refused at once.
#[derive(Clone, Debug)]
pub struct Output {
    path: PathBuf,
}

impl Output {
    /// Checks that `path` can be written and is none of `inputs`, and makes its folder if need be.
    pub fn new(path: &Path, inputs: &[PathBuf]) -> Result<Self> {
        if path.is_dir() || path.file_name().is_none() {
            return Err(Error::io(path, &io::ErrorKind::IsADirectory.into()));
        }
        let output = Self { path: path.into() };
        if !output.is_device() {
            let folder = folder_of(path);
            fs::create_dir_all(folder).map_err(|error| Error::io(folder, &error))?;
            // Only now that its folders exist does a path through `..` lead anywhere.
            if path.is_file() && real_paths(inputs).contains(&real_path(path)) {
                return Err(replaces_input(path));
            }
            // `-o *.wav` makes the first recording the output, and so no input.
            if path.is_file() && has_audio_extension(path) {
                return Err(
                    Error::new(path, "this output would replace a recording").remedy("Choose another name.")
                );
            }
            output.open()?;
        }
        Ok(output)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Writes the whole file.
    pub fn write(&self, bytes: &[u8]) -> Result<()> {
        let mut file = self.open()?;
        file.append(bytes)?;
        file.commit()
    }

    /// Starts the file, to be written piece by piece.
    pub fn open(&self) -> Result<OutputFile> {
        let failed = |error| Error::io(&self.path, &error);
        let (file, draft) = if self.is_device() {
            (OpenOptions::new().append(true).open(&self.path).map_err(failed)?, None)
        } else {
            if fs::metadata(&self.path).is_ok_and(|old| old.permissions().readonly()) {
                return Err(failed(io::ErrorKind::PermissionDenied.into()));
            }
            let (file, draft) = draft_beside(&real_path(&self.path)).map_err(failed)?;
            (file, Some(draft))
        };
        Ok(OutputFile { file: BufWriter::with_capacity(1 << 16, file), draft, path: self.path.clone() })
    }

    /// A pipe or the null device is written to, not replaced.
    fn is_device(&self) -> bool {
        fs::metadata(&self.path).is_ok_and(|old| !old.is_file())
    }
}

/// A file being written. Dropped without [`commit`](Self::commit), it leaves no trace.
#[derive(Debug)]
pub struct OutputFile {
    file: BufWriter<File>,
    draft: Option<TempPath>,
    path: PathBuf,
}

impl OutputFile {
    pub fn append(&mut self, bytes: &[u8]) -> Result<()> {
        self.file.write_all(bytes).map_err(|error| Error::io(&self.path, &error))
    }

    /// Puts the finished file in its place.
    pub fn commit(self) -> Result<()> {
        let failed = |error| Error::io(&self.path, &error);
        let file = self.file.into_inner().map_err(|error| failed(error.into_error()))?;
        let Some(draft) = self.draft else { return Ok(()) };
        file.sync_all().map_err(failed)?;
        if let Ok(old) = fs::metadata(&self.path) {
            // Some network drives have no permissions to keep.
            file.set_permissions(old.permissions()).ok();
        }
        drop(file);
        draft.persist(real_path(&self.path)).map_err(|error| failed(error.error))
    }
}

/// A folder that receives one file for each input, from any number of threads.
///
/// A hidden ledger there holds the checksum of each file that we wrote. Only a file that still matches it
/// is ever replaced, so a user's own files, and ours once they have corrected them, are safe.
#[derive(Debug)]
pub struct OutputFolder {
    root: PathBuf,
    written_before: HashSet<String>,
    ledger: File,
    inputs: Vec<PathBuf>,
    real_inputs: OnceLock<HashSet<PathBuf>>,
}

impl OutputFolder {
    const LEDGER: &str = ".diana-written";

    /// Opens the folder, making it if need be.
    pub fn new(root: &Path, inputs: &[PathBuf]) -> Result<Self> {
        if root.is_file() {
            return Err(Error::new(root, "this is a file").remedy("Name a folder to write into."));
        }
        let failed = |error| Error::io(root, &error);
        fs::create_dir_all(root).map_err(failed)?;
        let path = root.join(Self::LEDGER);
        let ledger = OpenOptions::new().create(true).append(true).open(&path).map_err(failed)?;
        let entries = fs::read(&path).map_err(failed)?;
        Ok(Self {
            root: root.into(),
            written_before: String::from_utf8_lossy(&entries).lines().map(String::from).collect(),
            ledger,
            inputs: inputs.to_vec(),
            real_inputs: OnceLock::new(),
        })
    }

    /// Writes the file `name`, which may include subfolders, and returns its path.
    pub fn write(&self, name: &Path, bytes: &[u8]) -> Result<PathBuf> {
        let path = self.root.join(name);
        let failed = |error| Error::io(&path, &error);
        if !name.components().all(|part| matches!(part, Component::Normal(_))) {
            return Err(Error::new(name, "this name leads out of the output folder"));
        }
        match fs::read(&path) {
            Ok(old) if old == bytes => return Ok(path),
            Ok(old) => self.check_replaceable(&path, &ledger_entry(name, &old))?,
            Err(error) if error.kind() == io::ErrorKind::NotFound => {}
            Err(error) => return Err(failed(error)),
        }
        // The entry goes first, so that a kill never leaves a file of ours that the ledger lacks.
        (&self.ledger).write_all(format!("\n{}", ledger_entry(name, bytes)).as_bytes()).map_err(failed)?;
        fs::create_dir_all(folder_of(&path)).map_err(failed)?;
        let (mut file, draft) = draft_beside(&path).map_err(failed)?;
        file.write_all(bytes).map_err(failed)?;
        drop(file);
        draft.persist(&path).map_err(|error| failed(error.error))?;
        Ok(path)
    }

    fn check_replaceable(&self, path: &Path, entry: &str) -> Result<()> {
        if self.real_inputs.get_or_init(|| real_paths(&self.inputs)).contains(&real_path(path)) {
            return Err(replaces_input(path));
        }
        if !self.written_before.contains(entry) {
            return Err(Error::new(
                path,
                "a file is already here that diana did not write, or that was edited since",
            )
            .remedy("It was kept. Move it away, or choose another output folder."));
        }
        Ok(())
    }
}

/// A distinct name in an output folder for each of `inputs`: its path below the folder that they all share,
/// with a new extension. Where `a.wav` and `a.flac` would collide, each keeps its old extension too.
pub fn output_names(inputs: &[PathBuf], extension: &str) -> Vec<PathBuf> {
    let paths: Vec<PathBuf> = inputs.iter().map(|input| without_dots(input)).collect();
    let shared = paths.first().map(|first| {
        let mut folders = first.ancestors().skip(1);
        folders.find(|folder| paths.iter().all(|path| path.starts_with(folder))).unwrap_or(Path::new(""))
    });
    let below_shared = |path: &PathBuf| -> PathBuf {
        let parts = path.components().skip(shared.map_or(0, |folder| folder.components().count()));
        parts.filter(|part| matches!(part, Component::Normal(_))).collect()
    };
    // Mac and Windows disks ignore case.
    let key = |name: &Path| name.to_string_lossy().to_lowercase();
    let mut uses = HashMap::<String, usize>::new();
    for path in &paths {
        *uses.entry(key(&below_shared(path).with_extension(extension))).or_default() += 1;
    }
    let mut taken = HashSet::new();
    let distinct_name = |path| {
        let old = below_shared(path);
        let mut name = old.with_extension(extension);
        if uses[&key(&name)] > 1 {
            name = old.with_added_extension(extension);
        }
        let mut copy = 1;
        while !taken.insert(key(&name)) {
            copy += 1;
            name = old.with_added_extension(format!("{copy}.{extension}"));
        }
        name
    };
    paths.iter().map(distinct_name).collect()
}

/// The absolute form of `path`, with `..` worked out but links left as the user sees them.
pub(crate) fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path::absolute(path).unwrap_or_else(|_| path.into()).components() {
        if part == Component::ParentDir {
            plain.pop();
        } else {
            plain.push(part);
        }
    }
    plain
}

/// `path` with its links followed, if it exists.
pub(crate) fn real_path(path: &Path) -> PathBuf {
    fs::canonicalize(path).unwrap_or_else(|_| path.into())
}

fn real_paths(paths: &[PathBuf]) -> HashSet<PathBuf> {
    paths.iter().map(|path| real_path(path)).collect()
}

fn replaces_input(path: &Path) -> Error {
    Error::new(path, "this output would replace one of the inputs").remedy("Choose another name.")
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn draft_beside(path: &Path) -> io::Result<(File, TempPath)> {
    // Made by hand because a temporary file would be private to its owner, and stay so after the rename.
    let draft = tempfile::Builder::new()
        .prefix(".diana-")
        .suffix(".partial")
        .make_in(folder_of(path), |draft| File::create_new(draft))?;
    Ok(draft.into_parts())
}

fn ledger_entry(name: &Path, bytes: &[u8]) -> String {
    let name = name.to_string_lossy().replace('\\', "/");
    format!("{:08x} {} {}", crc32fast::hash(bytes), bytes.len(), name.escape_default())
}
