#!/usr/bin/env bash
# Trains the recogniser from nothing. Run it again after a stop, and it goes on from there. See README.md.
set -euo pipefail
[ $# = 3 ] || { echo "usage: $0 CORPORA_DIR LABELS_DIR WORK_DIR" >&2; exit 2; }
mkdir -p "$3/done"
corpora=$(realpath "$1") labels=$(realpath "$2") work=$(realpath "$3")
packs=$work/packs
soundfonts=${SOUNDFONTS:-/usr/share/sounds/sf2}
cd "$(dirname "$0")"
# One thread, and memory that glibc keeps from step to step.
export OMP_NUM_THREADS=${OMP_NUM_THREADS:-1} MALLOC_MMAP_THRESHOLD_=1073741824 MALLOC_TRIM_THRESHOLD_=4294967296

# stage NAME MODULE ARGUMENT...: runs the module, unless an earlier run finished this stage.
stage() {
    local name=$1 module=$2
    shift 2
    [ -e "$work/done/$name" ] && return
    echo "== $name"
    python -m "recogniser.$module" "$@"
    touch "$work/done/$name"
}

# A stage's usual number of steps, cut to PERCENT of it for a trial run.
steps() {
    echo $((($1 * ${PERCENT:-100} + 99) / 100))
}

(cd features && cargo build --release)
stage prepare prepare "$corpora" "$labels" "$packs"
stage tunes compose "$soundfonts/FluidR3_GM.sf2" "$packs"
stage expressive-tunes compose "$soundfonts/MuseScore_General_Full.sf2" "$packs" --expressive

# Six inner blocks learn the first alignments, and then three times over what they have aligned themselves.
# They know only English at first, so other languages' texts must be allowed to fit loosely.
stage first train "$packs" "$work/first.pt" --steps "$(steps 1500)" \
    --mix librispeech=56 voice=26 learners=10 arctic=8
stage first-labels relabel "$packs" "$work/first.pt" first librispeech voice learners arctic languages --least-fit -2.1
stage second train "$packs" "$work/second.pt" --start "$work/first.pt" --labels first --steps "$(steps 3100)" \
    --mix librispeech=44 voice=22 learners=6 arctic=6 languages=22
stage second-labels relabel "$packs" "$work/second.pt" second librispeech voice learners arctic languages --least-fit -2.1
stage third train "$packs" "$work/third.pt" --start "$work/second.pt" --labels second --steps "$(steps 15000)" \
    --mix librispeech=43 voice=22 learners=6 arctic=6 languages=21 languages/de=1.3
stage third-labels relabel "$packs" "$work/third.pt" third \
    librispeech readers voice learners arctic actors languages rhasspy --least-fit -2.1
stage fourth train "$packs" "$work/fourth.pt" --start "$work/third.pt" --labels third --steps "$(steps 9400)" \
    --mix librispeech=20 readers=25 voice=13 learners=3 arctic=2 actors=7 languages=21 rhasspy=9
stage fourth-labels relabel "$packs" "$work/fourth.pt" fourth librispeech readers voice learners arctic languages rhasspy

# A teacher on Whisper's encoder labels all but the read English, and a deeper recogniser learns from both.
stage teacher teacher "$packs" "$work/teacher.pt" --steps "$(steps 1200)" --labels fourth \
    --every librispeech=3 voice=6 languages=1 rhasspy=3
stage taught-labels relabel "$packs" "$work/teacher.pt" taught voice actors languages rhasspy foreign --teacher
stage read-labels relabel "$packs" "$work/fourth.pt" taught librispeech readers learners arctic
stage deeper train "$packs" "$work/deeper.pt" --start "$work/fourth.pt" --deepen 2 4 6 8 --labels taught \
    --steps "$(steps 11000)" --mix librispeech=17 readers=22 voice=11 learners=2 arctic=1.5 actors=6 \
    languages=19 languages/de=2 rhasspy/de=7 rhasspy/nl=2.5 foreign=4 foreign/de=3
stage deeper-weights weights write "$packs" taught "$work/deeper.pt" "$work/recogniser.safetensors"

# A copy of its outer layers then learns the voices of games and cartoons, starting from that file alone.
stage restore weights restore "$work/recogniser.safetensors" "$work/restored.pt"
stage own-labels relabel "$packs" "$work/restored.pt" own librispeech voice learners languages rhasspy --by-ear
stage adapt adapt "$packs" "$work/restored.pt" "$work/characters.pt" --labels own --steps "$(steps 1200)" \
    --mix librispeech=30 voice=15 learners=14 languages=27 languages/de=4 languages/ja=3 rhasspy=7
stage character-weights weights write "$packs" own "$work/characters.pt" "$work/characters.safetensors" --adapted

# The live listener is the recogniser, pruned, and taught to hear with little or nothing ahead in view.
stage live-labels relabel "$packs" "$work/restored.pt" live librispeech voice learners speakers foreign
stage listener live.distil "$packs" "$work/restored.pt" "$work/listener.pt" --labels live --steps "$(steps 10200)" \
    --mix librispeech=48 speakers=7 voice=24 learners=6 foreign=15
stage listener-weights live.weights write "$work/listener.pt" "$work/listener.safetensors"
stage held-out held_out "$packs" taught "$work/held-out"
