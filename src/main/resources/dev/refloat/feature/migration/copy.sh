# shellcheck shell=sh disable=SC2016,SC2086,SC2153
# Copies the folder source to the folder target, both in the working directory.
#
#   FINAL        true: nothing writes to the source any more, so compare both sides and flush.
#   MARKER       A file name. While the target has this file, all on it is from this copy.
#   ADOPT        true: an earlier version wrote the target, and left no marker.
#   KEEP_OWNERS  false: go on where the target cannot keep owners or modes.
#   OWNER        The program's user, for when the source is not mounted.
#   ROOM_KIB     The size of the target.
#
# CopyFailure.java reads the exit code, and the file verdict: the data's owner, then an error's name.
set -u
NO_ROOM=90 UNREADABLE=91 UNWRITABLE=92 DIFFERS=93 NO_CHOWN=94 NOT_EMPTY=95 SAME_FOLDER=96 NO_FLUSH=97 FAILED=98
export source="$PWD/source" target="$PWD/target" LC_ALL=C
verdict=$PWD/verdict work=$PWD/work/$MARKER marker=$target/$MARKER owner='' strict='' unmark='' progress=''
trap '[ -z "$progress" ] || kill $progress' EXIT

fail() {
  # The next try may be another user's, who could not remove this marker.
  [ -z "$unmark" ] || rm -f "$marker"
  cat "$work/errors" >&2
  printf '%s\n' "$owner" "${2:-}" >"$verdict"
  exit "$1"
}

# Says why a copy failed. File names are the user's data, so only the error's name is passed on.
fail_by_errors() {
  said() { grep -Eq "$1" "$work/errors"; }
  said ': (No space left on device|(Disk q|Q)uota exceeded)' && fail $NO_ROOM
  said '(^find: |\[sender\] ).*: Permission denied' && fail $UNREADABLE
  said '\] (chown|chgrp|failed to set permissions on) ' && fail $NO_CHOWN
  said ': (Permission denied|Read-only file system)' && fail $UNWRITABLE
  error=$(sed -n 's/^rsync: .*: \([A-Za-z/ -]*\) ([0-9]*)$/\1/p' "$work/errors" | head -n 1)
  said '^sync: |fsync failed' && fail $NO_FLUSH "$error"
  fail $FAILED "$error"
}

# Prints the paths under a folder that pass the tests of find.
entries() (
  cd "$1" && shift &&
    find . -mindepth 1 \( -path ./lost+found -o -path "./$MARKER" \) -prune -o "$@" -print0
)

# Runs a script on a few thousand paths at a time. By itself rsync keeps a whole folder in memory.
in_batches() {
  xargs -0 -r -n 4000 -s 120000 sh -c "$1" batch || echo "a batch ended with status $?" >&2
}

# The arguments are further options of rsync. All that goes wrong is in the file errors.
copy() {
  export options="--from0 --files-from=- --ignore-missing-args --force --links --times --devices --specials
    --sparse --numeric-ids --hard-links $keep $*"
  # Given ./NAME, rsync would also set the root folder's time, which only its owner may.
  undotted='for path; do printf "%s\0" "${path#.}"; done'
  entries "$source" \( -type d -o -links 1 \) |
    in_batches "$undotted"' | rsync $options "$source/" "$target/"'
  # Hard links stay joined only within one run of rsync.
  entries "$source" ! -type d -links +1 | in_batches "$undotted" >"$work/linked"
  [ ! -s "$work/linked" ] || sh -c 'rsync $options "$source/" "$target/"' <"$work/linked" ||
    echo "rsync ended with status $?" >&2
} 2>"$work/errors"

# Prints the target's paths that the source does not have.
extra() {
  entries "$target" -name "*" | in_batches 'for path; do
    [ -e "$source/$path" ] || [ -L "$source/$path" ] || printf "%s\0" "$path"; done'
}

remove_from_target() {
  in_batches 'cd "$target" && for path; do
    rm -rf "$path" 2>/dev/null || { chmod -R u+w "${path%/*}" 2>/dev/null; rm -rf "$path"; } || exit; done'
} 2>"$work/errors"

remove_extra() {
  extra >"$work/extra" && remove_from_target <"$work/extra"
  [ ! -s "$work/errors" ] || fail $UNWRITABLE
}

# rsync joins hard links, but never parts them.
part_links() {
  entries "$target" ! -type d -links +1 >"$work/joined"
  in_batches '[ "$(cd "$source" && stat -c %h "$@")" = "$(cd "$target" && stat -c %h "$@")" ]' \
    <"$work/joined" 2>&1 | grep -q . || return 0
  remove_from_target <"$work/joined"
  [ ! -s "$work/errors" ] || fail $UNWRITABLE
}

copy_root_folder() {
  rsync --dirs --times --numeric-ids $keep $strict --exclude='*' "$source/" "$target/" 2>"$work/errors" && return
  # A folder that is not the user's own is as its storage made it, on both sides.
  [ "$KEEP_OWNERS" = false ] || { [ "$(id -u)" != 0 ] && [ "$(stat -c %u "$source")" != "$(id -u)" ]; } || fail $NO_CHOWN
}

# A final copy removes the marker as its last step, and may be asked for again.
is_finished_copy() {
  [ "$FINAL" = true ] && [ -z "$(extra 2>&1 | head -c 1 | tr '\0' x)" ] &&
    keep='' && copy --dry-run --checksum --itemize-changes >"$work/changes" &&
    [ ! -s "$work/changes" ] && [ ! -s "$work/errors" ]
}

claim_target() {
  inodes() { stat -c %i "$1" "$1/$found" 2>/dev/null; }
  [ ! "$source" -ef "$target" ] || fail $SAME_FOLDER
  if [ ! -e "$marker" ]; then
    found=$(cd "$target" && find . -mindepth 1 -maxdepth 1 ! -name lost+found -print -quit) || fail $UNWRITABLE
    if [ -n "$found" ] && [ "$ADOPT" = false ] && ! is_finished_copy; then
      # Rule out the same folder first: NOT_EMPTY tells the user to move the files away.
      [ "$(inodes "$source")" != "$(inodes "$target")" ] || fail $SAME_FOLDER
      fail $NOT_EMPTY
    fi
    touch "$marker" || fail $UNWRITABLE
    unmark=true
  fi
  # Two mounts of one share need not look alike, and one volume may be a folder within the other.
  if [ -d "$source" ] && [ -n "$(find "$source" -name "$MARKER" -print -quit 2>/dev/null)" ]; then
    unmark=true
    fail $SAME_FOLDER
  fi
}

# Some storage takes chown and chmod and does nothing. Only the final comparison would show that.
choose_what_to_keep() {
  wanted=${owner:-${OWNER:-$(id -u)}} keep=''
  chmod 604 "$marker" 2>/dev/null
  [ "$(stat -c %a "$marker")" != 604 ] ||
    keep='--perms --acls --xattrs --filter=-x_system.* --filter=-x_security.selinux'
  [ -n "$keep" ] || [ "$KEEP_OWNERS" = false ] || fail $NO_CHOWN
  [ "$KEEP_OWNERS" = true ] || [ "$(id -u)" = 0 ] || return 0
  chown "$wanted" "$marker" 2>/dev/null
  if [ "$(stat -c %u "$marker")" = "${wanted%:*}" ]; then
    # Without --super, rsync drops an owner that it may not set in silence. With it, a user who is
    # not root cannot fill a read-only folder. So it is only for the runs that check.
    keep="$keep --owner --group" strict=--super
  else
    [ "$KEEP_OWNERS" = false ] || fail $NO_CHOWN
  fi
}

first_copy() {
  remove_extra
  copy
  [ "$(id -u)" = 0 ] || copy $strict
  # Files change, shrink and vanish under a running program. The final copy puts that right.
  grep -Ev 'vanished|No such file|(Not|Is) a directory|No data available|failed verification|^rsync (error|warning)|ended with status' \
    "$work/errors" | grep -q . && fail_by_errors
  copy_root_folder
  # busybox's sync -f reports no error, so each file is asked too. By then that costs little.
  sync -f "$target"
  entries "$target" -type f -size +0 2>/dev/null | in_batches 'cd "$target" && sync "$@"' 2>"$work/errors"
  [ ! -s "$work/errors" ] || fail_by_errors
}

final_copy() {
  remove_extra
  # In place, so that a large file needs no room twice. What that gets wrong, the checksums put right.
  copy --fsync --inplace --modify-window=-1
  ! grep -q 'fsync failed' "$work/errors" || fail_by_errors
  part_links
  for _ in 1 2 3; do
    copy $strict --fsync --checksum --itemize-changes >"$work/changes"
    [ ! -s "$work/errors" ] || fail_by_errors
    [ -s "$work/changes" ] || break
  done
  [ ! -s "$work/changes" ] || fail $DIFFERS
  rm "$marker" || fail $UNWRITABLE
  copy_root_folder
  { sync -f "$target" && sync "$target"; } 2>"$work/errors" || fail $NO_FLUSH
}

mkdir -p "$work" && touch "$work/errors" || exit $FAILED
if [ -d "$source" ]; then
  owner=$(find "$source" -maxdepth 1 ! -name lost+found ! -user 0 -exec stat -c %u:%g {} + 2>/dev/null | tail -n 1)
  (cd "$source" && find . -maxdepth 1 -mindepth 1 -quit) || fail $UNREADABLE
  # If that finds no owner, the data is root's, or there is none.
  OWNER=''
fi
claim_target
choose_what_to_keep
rsync --fsync --version >/dev/null || fail 127
unmark=''
[ -d "$source" ] || exit 0

total=$(du -sk "$source" 2>/dev/null | cut -f1)
[ "$total" -le "$ROOM_KIB" ] || fail $NO_ROOM
while :; do
  echo "{\"copiedKiB\": $(du -sk "$target" 2>/dev/null | cut -f1), \"totalKiB\": $total}"
  sleep 5
done &
progress=$!
if [ "$FINAL" = true ]; then final_copy; else first_copy; fi
