# Fetches from Debian's archive into folders of our own. The machine's own dpkg learns nothing of it.

need_debian_on_x86_64() {
  if [[ $(uname -m) != x86_64 ]] || ! grep -qsx ID=debian /etc/os-release; then
    die "this check runs only on Debian for x86-64"
  fi
}

# The one that this machine uses.
debian_mirror() {
  # shellcheck disable=SC2016 # apt fills it in
  apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p | grep . ||
    die "apt knows no mirror of Debian; run apt-get update"
}

# start_private_apt FOLDER deb|deb-src ARCHITECTURE [RELEASE]: by default, this machine's release.
start_private_apt() {
  local mirror release
  mirror=$(debian_mirror) || exit
  release=${4:-$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)}
  mkdir -p "$1"/{lists,archives}/partial "$1/no-sources"
  : >"$1/status"
  echo "$2 [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $release main" \
    >"$1/sources.list"
  cat >"$1/apt.conf" <<END
APT::Architecture "$3";
#clear APT::Architectures;
APT::Architectures { "$3"; };
#clear APT::Update;
APT::Sandbox::User "$(id -un)";
Acquire::Languages "none";
Dir::Cache "$1";
Dir::State "$1";
Dir::State::status "$1/status";
Dir::Etc::SourceList "$1/sources.list";
Dir::Etc::SourceParts "$1/no-sources";
END
  private_apt "$1" update --error-on=any
}

# private_apt FOLDER ARG...: packages land in FOLDER/archives.
private_apt() (
  cd "$1/archives" || exit
  apt-get --config-file "$1/apt.conf" -qq --yes "${@:2}" </dev/null >&2
)

# unpack_debian_source FOLDER PACKAGE [RELEASE]: empties FOLDER, and fills FOLDER/source.
unpack_debian_source() {
  need_packages source
  rm -rf "$1"
  start_private_apt "$1/apt" deb-src amd64 "${3-}"
  private_apt "$1/apt" source --download-only "$2"
  dpkg-source -q --extract "$1"/apt/archives/*.dsc "$1/source" >&2
}

# dependency_of FOLDER PACKAGE PATTERN: the versioned package behind a name that stays the same.
dependency_of() {
  apt-cache --config-file "$1/apt.conf" depends "$2" | sed -En "s/^ *Depends: ($3)$/\1/p"
}

# unpack_debs APT_FOLDER ROOT: runs none of the packages' scripts, which are for another processor.
unpack_debs() {
  local folder deb link
  for folder in bin sbin lib; do
    mkdir -p "$2/usr/$folder"
    ln -sfn "usr/$folder" "$2/$folder"
  done
  for deb in "$1"/archives/*.deb; do
    dpkg-deb --fsys-tarfile "$deb" | tar -C "$2" --keep-directory-symlink -xf -
  done
  # An absolute link would lead out of the root, to this machine's file.
  while IFS= read -rd '' link; do
    ln -sfnr "$2$(readlink "$link")" "$link"
  done < <(find "$2" -type l -lname '/*' -print0)
}
