# Programs and libraries from conda-forge, for the checks that Debian's cannot serve.

# install_from_conda FOLDER PACKAGE...
install_from_conda() {
  command -v micromamba >/dev/null || die "install micromamba first; it fetches ${*:2}"
  say "installing ${*:2} from conda-forge in $1"
  micromamba create --yes --quiet --prefix "$1" --override-channels --channel conda-forge \
    "${@:2}" </dev/null >&2
}

# need_conda FOLDER PACKAGE...: installs them, unless the folder was made from this very list.
need_conda() {
  ! grep -qsxF -- "${*:2}" "$1/.installed" || return 0
  rm -rf "$1"
  install_from_conda "$@"
  echo "${*:2}" >"$1/.installed"
}
