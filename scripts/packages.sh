# shellcheck shell=bash disable=SC2034
# What Croupier needs of the system. Needs are looked for as libraries and commands, which are
# named alike on every release, and only what is missing is turned into a package's name.

# Qt on X11, Wayland or off screen, and its sound. A library here brings in those that it needs.
declare -A WINDOW_LIBRARIES=(
    [libEGL.so.1]=libegl1
    [libGL.so.1]=libgl1
    [libX11-xcb.so.1]=libx11-xcb1
    [libXrandr.so.2]=libxrandr2
    [libdbus-1.so.3]=libdbus-1-3
    [libdrm.so.2]=libdrm2
    [libfontconfig.so.1]=libfontconfig1
    [libglib-2.0.so.0]=libglib2.0-0
    [libgssapi_krb5.so.2]=libgssapi-krb5-2
    [libpulse.so.0]=libpulse0
    [libva-drm.so.2]=libva-drm2
    [libwayland-cursor.so.0]=libwayland-cursor0
    [libxcb-cursor.so.0]=libxcb-cursor0
    [libxcb-glx.so.0]=libxcb-glx0
    [libxcb-icccm.so.4]=libxcb-icccm4
    [libxcb-keysyms.so.1]=libxcb-keysyms1
    [libxcb-randr.so.0]=libxcb-randr0
    [libxcb-shape.so.0]=libxcb-shape0
    [libxcb-sync.so.1]=libxcb-sync1
    [libxcb-xfixes.so.0]=libxcb-xfixes0
    [libxkbcommon-x11.so.0]=libxkbcommon-x11-0
)

declare -A TEST_COMMANDS=(
    [git]=git
    [nats-server]=nats-server
    [nginx]=nginx
    [node]=nodejs
    [npm]=npm
    [openssl]=openssl
    [pdftotext]=poppler-utils
    [promtool]=promtool
    [pulseaudio]=pulseaudio
    [systemd-analyze]=systemd
)

# For Playwright's Chromium, where the distribution has no package of it.
declare -A CHROMIUM_LIBRARIES=(
    [libXcomposite.so.1]=libxcomposite1
    [libXdamage.so.1]=libxdamage1
    [libXfixes.so.3]=libxfixes3
    [libasound.so.2]=libasound2
    [libatk-bridge-2.0.so.0]=libatk-bridge2.0-0
    [libcairo.so.2]=libcairo2
    [libcups.so.2]=libcups2
    [libgbm.so.1]=libgbm1
    [libnss3.so]=libnss3
    [libpango-1.0.so.0]=libpango-1.0-0
)

has() { command -v "$1" >/dev/null; }

# missing_packages [window] [test] [nats] [video]: prints their names on one line.
missing_packages() {
    local purpose
    for purpose; do "missing_for_$purpose"; done | sort | xargs
}

missing_for_window() {
    missing_libraries WINDOW_LIBRARIES
    # It has the suit signs.
    [[ -f /usr/share/fonts/truetype/dejavu/DejaVuSans.ttf ]] || echo fonts-dejavu-core
}

missing_for_test() {
    local name
    for name in "${!TEST_COMMANDS[@]}"; do has "$name" || echo "${TEST_COMMANDS[$name]}"; done
    if has chromium; then
        return
    elif grep -qsE '^ID(_LIKE)?=.*ubuntu' /etc/os-release; then
        missing_libraries CHROMIUM_LIBRARIES
    else
        echo chromium
    fi
}

missing_for_nats() { has nats-server || echo nats-server; }

missing_for_video() { has ffmpeg || echo ffmpeg; }

# Prints the name of a program that can install from conda-forge, or fails.
conda_client() {
    local name
    for name in micromamba mamba conda; do has "$name" && echo "$name" && return; done
    return 1
}

missing_libraries() {
    local -n wanted=$1
    local name present
    present=$(ldconfig -p 2>/dev/null || true)
    for name in "${!wanted[@]}"; do
        [[ $present == *$'\t'"$name "* ]] || echo "${wanted[$name]}"
    done
}
