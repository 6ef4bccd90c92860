# Tests that record a real program in each language.

# What Debian lacks. Each gets a folder of its own.
conda_runtimes() {
  cat <<'END'
# folder     conda-forge package
dotnet       dotnet-sdk
jdk8         openjdk=8
jdk21        openjdk=21
jdk25        openjdk=25
ocaml        ocaml=5.3
python3.10   python=3.10
python3.12   python=3.12
python3.13   python=3.13
python3.14   python=3.14
ruby3.2      ruby=3.2
ruby3.3      ruby=3.3
ruby3.4      ruby=3.4
END
}

need_conda_runtimes() {
  conda_runtimes | need_conda_table "$build_dir/runtimes"
}

run_runtime_tests() {
  need_packages test runtimes
  need_conda_runtimes
  FLAMEKIT=$binary FLAMEKIT_SUITE=runtimes FLAMEKIT_RUNTIMES=$build_dir/runtimes \
    node_tool vitest run "$@"
}
