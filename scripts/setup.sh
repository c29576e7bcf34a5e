# shellcheck shell=bash
# Sourced by the scripts beside it and by .ci/run. Each `need_*` does nothing when nothing is
# missing, and writes only to standard error: standard output belongs to the command that follows.

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd -P)
VENV=$ROOT/.venv
TOOLS=$ROOT/.tools
UV_VERSION=0.13.15

# Debian keeps nginx, nats-server and ldconfig in sbin, which is not on a user's PATH.
export PATH=$PATH:/usr/sbin:/sbin:$TOOLS/bin

# shellcheck source=scripts/packages.sh
source "$ROOT/scripts/packages.sh"

say() { echo "$*" >&2; }
fail() { say "$*" && exit 1; }

# need_environment run|dev [window] [test] [nats] [video]: .venv as the lock file has it, system
# packages, and for video MediaMTX.
need_environment() {
    local kind=$1 packages=() also=
    shift
    [[ " $* " == *" video "* ]] && ! has mediamtx && also=$(get_mediamtx)
    read -ra packages <<<"$(missing_packages "$@")"
    if is_synced dev || is_synced "$kind"; then
        need_packages "${packages[@]}"
        return
    fi
    find_python
    # Asked for with the rest, so that someone without the right has only one command to run.
    find_uv || find_pip || packages+=(python3-pip)
    need_packages "${packages[@]}"
    find_uv || fetch_uv
    sync_environment "$kind"
} >&2 </dev/null

need_node_modules() {
    local stamp=$ROOT/node_modules/.installed wanted
    wanted=$(cat "$ROOT/package.json" "$ROOT/package-lock.json" | cksum)
    [[ -f $stamp && $(<"$stamp") == "$wanted" ]] && return
    (cd "$ROOT" && npm ci --no-audit --no-fund) || fail "npm could not install the page's checks."
    echo "$wanted" >"$stamp"
} >&2 </dev/null

# Ubuntu has Chromium only as a snap, which cannot run in a container. Playwright's build can.
need_chromium() {
    has chromium && return
    "$VENV/bin/playwright" install --no-shell chromium || fail "Chromium could not be installed."
    mkdir -p "$TOOLS/bin"
    ln -sf "$("$VENV/bin/python" -c '
from playwright.sync_api import sync_playwright
with sync_playwright() as playwright:
    print(playwright.chromium.executable_path)')" "$TOOLS/bin/chromium"
} >&2 </dev/null

# With no way to conda-forge, prints a command instead: a download from elsewhere is the user's choice.
get_mediamtx() {
    local install=$ROOT/scripts/install-mediamtx
    conda_client >/dev/null && "$install" || echo "${install@Q} --release"
}

# need_packages NAME...: if the user has to run anything, `also` is a part of that one command.
need_packages() {
    local install=("$ROOT/scripts/install-packages" "$@")
    if (($# == 0)); then
        :
    elif ! has apt-get; then
        say "Only Debian and Ubuntu are set up by themselves. This machine may lack: $*"
    elif ((EUID == 0)); then
        "${install[@]}" || fail "The system packages could not be installed."
    elif sudo -n true 2>/dev/null; then
        sudo -n "${install[@]}" || fail "The system packages could not be installed."
    else
        say "Some system packages are missing. Run this, then try again (it calls apt-get install):"
        fail "  sudo ${install[0]@Q} $*${also:+ && $also}"
    fi
    [[ ${also-} ]] || return 0
    say "MediaMTX is missing. Run this, then try again (it downloads its makers' release):"
    fail "  $also"
}

find_python() {
    for PYTHON in python3 python3.{11..20} python; do
        PYTHON=$("$PYTHON" -c '
import sys
print(sys.executable) if sys.version_info >= (3, 11) else sys.exit(1)' 2>/dev/null) && return
    done
    fail "Croupier needs Python 3.11 or later, and there is none on the PATH."
}

find_uv() {
    local found
    for UV in "$TOOLS/uv/bin/uv" uv; do
        # An older uv may not understand the lock file.
        found=$("$UV" --version 2>/dev/null) &&
            printf '%s\n' "uv $UV_VERSION" "$found" | sort --check=quiet --version-sort &&
            return
    done
    return 1
}

# pip, or else the wheel of it that Python bundles, which runs as it is.
find_pip() {
    local wheel
    PIP=("$PYTHON" -m pip)
    "${PIP[@]}" --version &>/dev/null && return
    wheel=$("$PYTHON" -c '
import ensurepip, pathlib
print(next(pathlib.Path(ensurepip.__file__).parent.glob("_bundled/pip-*.whl")))' 2>/dev/null) &&
        PIP=("$PYTHON" "$wheel/pip")
}

fetch_uv() {
    say "Installing uv into $TOOLS."
    find_pip || fail "$PYTHON has no pip. Install pip or uv, then try again."
    PIP_ROOT_USER_ACTION=ignore PIP_REQUIRE_VIRTUALENV=0 "${PIP[@]}" install --quiet --upgrade \
        --disable-pip-version-check --only-binary :all: --target "$TOOLS/uv" "uv==$UV_VERSION" ||
        fail "uv could not be installed. Check this machine's access to its Python package index."
    UV=$TOOLS/uv/bin/uv
}

# The folder's name counts, since an environment does not survive being moved.
fingerprint() { cat - "$ROOT/pyproject.toml" "$ROOT/uv.lock" <<<"$ROOT" | cksum; }

is_synced() {
    local stamp=$VENV/.synced-$1
    [[ -x $VENV/bin/python && -f $stamp && $(<"$stamp") == "$(fingerprint)" ]]
}

sync_environment() {
    # Compiled now, or every start pays for it where Python may not write its cache.
    local options=(--frozen --compile-bytecode --no-python-downloads --project "$ROOT")
    # A demo does without the tools of the tests, but does not remove them.
    [[ $1 == run ]] && options+=(--no-dev --inexact)
    if [[ -f $VENV/bin/croupier ]] && ! grep -qF "$VENV/bin/python" "$VENV/bin/croupier"; then
        options+=(--reinstall)
    fi
    [[ -x $VENV/bin/python ]] || options+=(--python "$PYTHON")
    say "Making the Python environment in $VENV."
    UV_PROJECT_ENVIRONMENT=$VENV env -u VIRTUAL_ENV "$UV" sync "${options[@]}" ||
        fail "The Python environment could not be made."
    "$VENV/bin/python" -m compileall -q "$ROOT"/{croupier,drivers,simulators}
    rm -f "$VENV"/.synced-*
    fingerprint >"$VENV/.synced-$1"
}
