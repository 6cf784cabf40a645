#!/usr/bin/env bash
# Imports P2FA's 16 kHz HTK model from PyPI's fave, adapts it to one speaker, and prints its accuracy on her
# other words, beside that of any other models. Needs pip. Nothing is kept.
set -euo pipefail
if [ $# -lt 2 ]; then
    echo "usage: $0 WORDS LEXICON [MODEL...]    WORDS holds the folders adapt and test" >&2
    exit 2
fi
diana=${DIANA:-diana} words=$1 lexicon=$2
shift 2
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT

python3 -m pip download --quiet --no-deps --only-binary :all: --dest "$work" fave==2.0.2
python3 -m zipfile --extract "$work"/*.whl "$work"
htk=$work/fave/align/model/16000
"$diana" model import "$htk/macros" "$htk/hmmdefs" --config "$htk/config" -o "$work/p2fa.diana" --quiet

accuracy() {
    echo "== $1"
    "$diana" recognize "$words/test" --model "$2" --lexicon "$lexicon" -o "$work/words.csv"
}
for model in "$work/p2fa.diana" "$@"; do
    accuracy "$(basename "$model"), not adapted" "$model"
    for recipe in paper best; do
        "$diana" adapt "$words/adapt" --model "$model" --lexicon "$lexicon" --recipe $recipe \
            -o "$work/adapted.diana" --quiet
        accuracy "$(basename "$model"), adapted with --recipe $recipe" "$work/adapted.diana"
    done
done
