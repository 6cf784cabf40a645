#!/usr/bin/env bash
# Rebuilds the bundled model.    usage: scripts/build_model.sh MINI_LIBRISPEECH_FOLDER
set -euo pipefail
"${DIANA:-diana}" train "${1:?name the folder of the train-clean-5 set}" -o "$(dirname "$0")/../acoustic_models/english.diana"
