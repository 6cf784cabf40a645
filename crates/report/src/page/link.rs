//! The address of a recording, as seen from the page.

use std::path::{Component, Path, absolute};

/// A relative URL, or a `file:` URL for a recording on another drive.
pub fn relative_url(recording: &Path, page: &Path) -> Option<String> {
    let recording = recording.canonicalize().ok()?;
    let folder = absolute(page).ok()?.parent()?.canonicalize().ok()?;
    let shared = recording.components().zip(folder.components()).take_while(|(a, b)| a == b).count();
    let segments = recording.components().skip(shared).filter_map(|component| match component {
        Component::Normal(name) => Some(percent_encode(name.as_encoded_bytes())),
        Component::Prefix(drive) => Some(drive.as_os_str().to_string_lossy().replace(r"\\?\", "")),
        _ => None,
    });
    let start =
        if shared == 0 { "file:///".to_owned() } else { "../".repeat(folder.components().count() - shared) };
    Some(start + &segments.collect::<Vec<_>>().join("/"))
}

fn percent_encode(bytes: &[u8]) -> String {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-._".contains(&byte);
    bytes
        .iter()
        .map(|&byte| if is_plain(byte) { char::from(byte).into() } else { format!("%{byte:02X}") })
        .collect()
}

#[cfg(test)]
mod tests {
    use std::fs;

    #[test]
    fn a_link_climbs_to_the_shared_folder_and_encodes_the_rest() {
        let root = tempfile::tempdir().unwrap();
        let (recording, page) = (root.path().join("list 1/é#%.wav"), root.path().join("out/deep/run.html"));
        [&recording, &page].iter().for_each(|path| fs::create_dir_all(path.parent().unwrap()).unwrap());
        fs::write(&recording, "").unwrap();
        assert_eq!(super::relative_url(&recording, &page).unwrap(), "../../list%201/%C3%A9%23%25.wav");
    }
}
