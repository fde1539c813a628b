#!/usr/bin/env bash
# Checks that the pages link only to files and headings that exist.
set -euo pipefail
cd "$(dirname "$0")/../.."

fence='^```'
prose() { sed "/$fence/,/$fence/d" "$1"; }
anchors() { prose "$1" | sed -nE 's/^#+ (.*)/\L\1/p' | tr -dc 'a-z0-9_ \n-' | tr ' ' -; }

status=0
for page in *.md docs/*.md; do
  while IFS='#' read -r file anchor; do
    target=$(dirname "$page")/${file:-$(basename "$page")}
    if [[ ! -e $target ]] || { [[ $anchor ]] && ! grep -qxF "$anchor" <(anchors "$target"); }; then
      echo "$page: the link to $file${anchor:+#$anchor} is broken" >&2
      status=1
    fi
  done < <(prose "$page" | grep -oP '\]\(\K(?!https?:)[^)]+')
done
exit $status
