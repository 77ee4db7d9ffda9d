# shellcheck shell=bash
# Installs packages for the whole machine, with apt.

as_root() { if ((EUID == 0)); then "$@"; else sudo -n "$@"; fi; }

can_fetch_system() { have apt-get && as_root true 2>/dev/null; }

# quietly COMMAND...: shows its output only if it fails.
quietly() {
    local output
    output=$("$@" 2>&1) || {
        tail -n 20 <<<"$output" >&2
        return 1
    }
}

apt_install() {
    local apt=(as_root env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
    say "Installing with apt-get: $*"
    # One unreachable source need not stop the others from being used.
    quietly "${apt[@]}" update || true
    quietly "${apt[@]}" install -y --no-install-recommends --no-remove --no-upgrade "$@"
}

# Debian starts the daemons that it installs, unless this policy script refuses.
apt_install_without_starting() (
    local policy=/usr/sbin/policy-rc.d
    if [[ ! -e $policy ]]; then
        trap 'as_root rm -f /usr/sbin/policy-rc.d' EXIT
        printf '#!/bin/sh\nexit 101\n' | as_root install -m 755 /dev/stdin "$policy"
    fi
    apt_install "$@"
)

# The tests start their own daemons, so those newly installed are left off, also after a reboot.
install_slurm() {
    local service new=()
    for service in munge slurmctld slurmd; do
        [[ -e /lib/systemd/system/$service.service ]] || new+=("$service")
    done
    apt_install_without_starting "$@" || return
    if have systemctl && ((${#new[@]})); then quietly as_root systemctl disable "${new[@]}"; fi
}

fetch_system() {
    local names
    read -ra names < <(packages apt "$@")
    if [[ " $* " == *" slurm "* ]]; then install_slurm "${names[@]}"; else apt_install "${names[@]}"; fi
}
