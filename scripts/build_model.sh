#!/usr/bin/env bash
# Rebuilds the bundled model; acoustic_models/README.md gives the reason for its theta_wc.
#
#     scripts/build_model.sh FOLDER        FOLDER holds Mini LibriSpeech's train-clean-5
set -euo pipefail
diana=${DIANA:-diana}
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
"$diana" train "${1:?name the folder of train-clean-5}" -o "$work/trained.diana"
"$diana" model set "$work/trained.diana" --theta-wc 150 -o "$(dirname "$0")/../acoustic_models/english.diana"
