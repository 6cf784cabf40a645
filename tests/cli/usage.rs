//! What all commands have in common.

use crate::diana;

#[test]
fn a_bad_option_does_nothing() {
    diana!("completions", "bash", "--threads", "0").exits(2).says("--threads");
}

#[test]
fn completions_list_the_options() {
    assert!(diana!("completions", "zsh").exits(0).stdout.contains("--threads"));
}
