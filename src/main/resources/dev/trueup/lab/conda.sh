# shellcheck shell=sh

# conda_tree DIRECTORY PACKAGE...: leaves nothing in the user's own package cache or list of environments.
conda_tree() {
  prefix=$1
  shift
  CONDA_PKGS_DIRS=$SCRATCH/packages MAMBA_REGISTER_ENVS=false micromamba create --yes --quiet \
    --root-prefix "$SCRATCH/mamba" --prefix "$prefix" --override-channels --channel conda-forge "$@"
}
