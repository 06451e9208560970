# A `command` channel that answers from a script and logs what it was sent: sh scripted_model.sh FOLDER CHANNEL
# The tests start it thousands of times, and a shell starts twenty times as fast as Python. models.py writes the script.

folder=$1 channel=$2
set -C  # `>` now fails on a file that exists, so calls made at the same moment never take the same number

take_number() {
    number=0
    until true 2>/dev/null >"$1.$number"; do
        [ -e "$1.$number" ] || exit 1
        number=$((number + 1))
    done
}

call=$(command -p cat)
step=${call#*\"round\": \"}
step=${step%%\"*}

take_number "$folder/call"
{ printf '%s\n' "$call"; export -p; } >>"$folder/call.$number"
printf '{"channel": "%s", "pid": %s, "number": %s}\n' "$channel" $$ $number >>"$folder/calls.jsonl"

for replies in "$folder/script/$channel:$step" "$folder/script/$step"; do
    [ -e "$replies.last" ] || continue
    take_number "$replies.turn"
    [ -e "$replies.$number" ] || number=last
    . "$replies.$number"
    exit
done
echo ready
