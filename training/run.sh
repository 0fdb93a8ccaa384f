#!/usr/bin/env bash
# Trains the recogniser from nothing and replaces assets/model/recogniser.onnx. See README.md.
set -euo pipefail
[ $# = 3 ] || { echo "usage: $0 CORPORA_DIR LABELS_DIR WORK_DIR" >&2; exit 2; }
mkdir -p "$3"
corpora=$(realpath "$1") labels=$(realpath "$2") work=$(realpath "$3")
packs=$work/packs
soundfonts=${SOUNDFONTS:-/usr/share/sounds/sf2}
cd "$(dirname "$0")"
# One thread, and memory that glibc keeps from step to step.
export OMP_NUM_THREADS=${OMP_NUM_THREADS:-1} MALLOC_MMAP_THRESHOLD_=1073741824 MALLOC_TRIM_THRESHOLD_=4294967296

(cd features && cargo build --release)
python -m recogniser.prepare "$corpora" "$labels" "$packs"
python -m recogniser.compose "$soundfonts/FluidR3_GM.sf2" "$packs"
python -m recogniser.compose "$soundfonts/MuseScore_General_Full.sf2" "$packs" --expressive

python -m recogniser.train "$packs" "$work/first.pt" --steps 1500 \
    --mix librispeech=56 voice=26 learners=10 arctic=8
python -m recogniser.relabel "$packs" "$work/first.pt" first
python -m recogniser.train "$packs" "$work/second.pt" --resume "$work/first.pt" --labels first \
    --steps 3100 --rate 0.9 0.7 --mix librispeech=44 voice=22 learners=6 arctic=6 languages=22
python -m recogniser.relabel "$packs" "$work/second.pt" second
python -m recogniser.train "$packs" "$work/final.pt" --resume "$work/second.pt" --labels second \
    --steps 15000 --rate 0.75 0 --mix librispeech=43 voice=22 learners=6 arctic=6 languages=21 \
    languages/de=1.3 languages/nl=0.4 languages/sv=0.3

python -m recogniser.export "$packs" "$work/final.pt" ../assets/model/recogniser.onnx
python -m recogniser.held_out "$packs" second "$work/held-out"
