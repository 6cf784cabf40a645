#!/usr/bin/env bash
# Rebuilds corpora/demo. Needs ffmpeg, flite and Debian's asterisk-core-sounds-en-g722.
set -euo pipefail
sounds=/usr/share/asterisk/sounds/en
demo=$(dirname "$0")/../corpora/demo
mkdir -p "$demo/words" "$demo/synthetic-pseudowords"

to_flac() {
    ffmpeg -nostdin -loglevel error -y -i "$1" -map_metadata -1 -fflags +bitexact -flags +bitexact \
        -metadata_header_padding 0 -compression_level 12 "$2"
}

# A prompt, and after a colon the word in it if that is not its name.
words=(
    activated calling cancelled disabled extension goodbye hello location minutes number removed seconds
    digits/3:three digits/7:seven digits/12:twelve digits/17:seventeen digits/50:fifty digits/hundred
    digits/thousand digits/million digits/dollars digits/minus digits/star digits/tomorrow digits/yesterday
    digits/day-1:monday digits/day-6:saturday digits/mon-0:january digits/mon-8:september
    letters/ascii37:percent letters/ascii95:underscore phonetic/h_p:hotel phonetic/t_p:tango
    phonetic/u_p:uniform spy-agent:agent spy-local:local
)
for entry in "${words[@]}"; do
    to_flac "$sounds/${entry%:*}.g722" "$demo/words/${entry##*[:/]}.flac"
done

spoken=$(mktemp --suffix .wav)
trap 'rm "$spoken"' EXIT
while read -r name phones; do
    flite -voice slt -p "pau $phones pau" -o "$spoken"
    to_flac "$spoken" "$demo/synthetic-pseudowords/$name.flac"
done <<'PSEUDOWORDS'
blishmook b l ih1 sh m uw k
chomvezzle ch aa1 m v eh z ax l
dreefnosh d r iy1 f n aa sh
gloypanth g l oy1 p ae n th
kazoomish k ax z uw1 m ih sh
moushtig m aw1 sh t ih g
snarvoke s n aa1 r v ow k
vapsheeld v ae1 p sh iy l d
PSEUDOWORDS
