"""The wheel, the cache, and fetching: what a user without a checkout depends on."""

import errno
import json
import os
import shutil
import subprocess
import sys
import tarfile
import zipfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from importlib import metadata
from pathlib import Path

import pytest
from quietswitch import cache, kernel, paths, releases, toolchain
from quietswitch.errors import Refusal
from support import cli
from waiting import wait_until

BUNDLED = ("portable", "services", "rtl", "sim", "demo")
NO_DEFENCE = (
    "-DconfigSCA_TRANSITIONS=portSCA_TRANSITIONS_NONE",
    "-DconfigSCA_OVERWRITES=portSCA_OVERWRITES_NONE",
)


def output(*command, cwd=None, status=0):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, timeout=1800)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout


def git(folder, *arguments):
    return output("git", "-c", "user.name=Test", "-c", "user.email=test", *arguments, cwd=folder)


def commit_all(folder):
    git(folder, "init")
    git(folder, "add", "--all")
    git(folder, "commit", "--no-gpg-sign", "--message=Everything")


def hatchling(project, target, folder):
    output(sys.executable, "-m", "hatchling", "build", "-t", target, "-d", folder, cwd=project)
    (made,) = folder.iterdir()
    return made


def contents(wheel):
    with zipfile.ZipFile(wheel) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    return hatchling(paths.ROOT, "wheel", tmp_path_factory.mktemp("wheel"))


@pytest.fixture
def unpacked_sdist(tmp_path):
    with tarfile.open(hatchling(paths.ROOT, "sdist", tmp_path / "sdist")) as archive:
        output("tar", "-xf", archive.name, "-C", tmp_path)
        return tmp_path / archive.getnames()[0].partition("/")[0]


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("QUIETSWITCH_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def test_the_wheel_holds_every_source_and_no_other_file(wheel):
    def place(name):
        return (
            name.removeprefix("scripts/")
            if "scripts/" in name[:8]
            else f"quietswitch/bundled/{name}"
        )

    listed = git(paths.ROOT, "ls-files", "-zco", "--exclude-standard", "scripts", *BUNDLED)
    sources = {place(name): (paths.ROOT / name).read_bytes() for name in listed.split("\0")[:-1]}
    packed = {name: data for name, data in contents(wheel).items() if ".dist-info/" not in name}
    assert "quietswitch/bundled/sim/.clang-format" in packed
    assert packed == sources


def test_the_sdist_gives_the_same_wheel(tmp_path, wheel, unpacked_sdist):
    assert contents(hatchling(unpacked_sdist, "wheel", tmp_path / "wheel")) == contents(wheel)


def test_an_unpacked_wheel_finds_its_own_folders(tmp_path, wheel):
    shutil.unpack_archive(wheel, tmp_path / "site packages", "zip")
    for name, file in {"port": "portASM.S", "demo": "sbox/main.c", "board": "link.ld"}.items():
        done = cli("path", name, env={"PYTHONPATH": str(tmp_path / "site packages")})
        folder = Path(done.stdout.removesuffix("\n"))
        assert folder.is_relative_to(tmp_path)
        assert (folder / file).is_file()


def test_the_version():
    assert cli("--version").stdout == f"quietswitch {metadata.version('quietswitch')}\n"


def test_doctor_names_the_command_for_all_that_is_missing(tmp_path, empty_cache):
    done = cli("doctor", env={"PATH": str(tmp_path), "CROSS_COMPILE": ""})
    lines = {line[:22].strip(): line for line in done.stdout.splitlines()}
    assert done.returncode == 0
    assert lines["Yosys"].endswith("quietswitch doctor --install")
    assert all("doctor --install" in lines[name] for name in ("Mbed TLS", "BLAKE2", "littlefs"))
    assert "CROSS_COMPILE=" in lines["RISC-V GCC, picolibc"]  # There is no apt-get either.
    for name in ("gdb-multiarch", "cmake", "clang"):
        assert lines[name].endswith(f"apt-get install {name}")


# Fills an entry, says so, and lets a child go on writing there once the file "go" appears.
FILLER = """
import subprocess, sys
from quietswitch import cache
SCRIPT = 'touch began; until [ -e go ]; do sleep 0.02; done; echo $1 >"$0/product"; touch ended'
def fill(folder):
    command = ["timeout", "300", "sh", "-c", SCRIPT, folder, sys.argv[1]]
    subprocess.run(command, stderr=subprocess.DEVNULL, check=True)
print((cache.ensure("entry", fill, "Filling") / "product").read_text(), end="")
"""


def filler(folder, word):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen([sys.executable, "-c", FILLER, word], cwd=folder, text=True, **pipes)


def write(text):
    return lambda folder: (folder / "product").write_text(text)


def test_a_second_run_waits_for_the_first_and_takes_its_product(tmp_path, empty_cache):
    with filler(tmp_path, "first") as first:
        wait_until((tmp_path / "began").exists)
        with filler(tmp_path, "second") as second:
            said = second.stderr.readline()
            (tmp_path / "go").touch()
            assert "waiting for another run" in said
            assert first.stdout.read() == second.stdout.read() == "first\n"


def test_threads_fill_an_entry_once(empty_cache):
    filled = []
    with ThreadPoolExecutor(8) as pool:
        entries = set(pool.map(lambda _: cache.ensure("entry", filled.append), range(32)))
    assert (len(filled), entries) == (1, {empty_cache / "entry"})


def test_the_child_of_a_killed_run_cannot_spoil_the_next(tmp_path, empty_cache):
    with filler(tmp_path, "orphan") as killed:
        wait_until((tmp_path / "began").exists)
        killed.kill()
    assert not cache.find("entry")
    entry = cache.ensure("entry", write("sound"))
    (tmp_path / "go").touch()
    wait_until((tmp_path / "ended").exists)
    assert (entry / "product").read_text() == "sound"
    assert len(list((empty_cache / "entry.files").iterdir())) == 1


@pytest.mark.parametrize("deleted", ["entry.files", "entry/.complete"])
def test_an_entry_deleted_in_part_is_made_again(empty_cache, deleted):
    cache.ensure("entry", write("old"))
    output("rm", "-r", empty_cache / deleted)
    assert (cache.ensure("entry", write("new")) / "product").read_text() == "new"


@pytest.mark.parametrize(
    "error",
    [OSError(errno.ENOSPC, os.strerror(errno.ENOSPC)), Refusal("as: No space left on device")],
    ids=["ours", "a tool's"],
)
def test_a_full_disk_is_named_and_the_room_given_back(empty_cache, error):
    def fill(folder):
        write("half")(folder)
        raise error

    with pytest.raises(Refusal, match=r"the disk is full\. QUIETSWITCH_CACHE names another"):
        cache.ensure("entry", fill)
    assert not list(empty_cache.rglob("product"))


def test_a_download_that_cannot_fit_is_not_begun(empty_cache, monkeypatch):
    usage = shutil.disk_usage(empty_cache.parent)._replace(free=30_000_000)
    monkeypatch.setattr(shutil, "disk_usage", lambda folder: usage)
    with pytest.raises(Refusal, match="30 MB are free"):
        toolchain.hardware_tools()


def test_a_cache_that_cannot_be_written_is_named(empty_cache):
    empty_cache.touch()  # No permission would stop root.
    done = cli("run", paths.DEMO / "routines")
    assert done.returncode == 2
    assert done.stderr.startswith(f"error: cannot write to the cache, {empty_cache}: ")
    assert done.stderr.count("\n") == 1


@pytest.fixture
def without_cargo_or_github(tmp_path, monkeypatch):
    monkeypatch.setattr(toolchain, "find_cargo", lambda: None)
    return replace(kernel.RELEASE, repository=(tmp_path / "mirror").as_uri())


def test_without_cargo_the_kernel_comes_by_git(tmp_path, without_cargo_or_github):
    (tmp_path / "mirror").mkdir()
    (tmp_path / "mirror" / "tasks.c").write_text("released")
    commit_all(tmp_path / "mirror")
    git(tmp_path / "mirror", "update-ref", f"refs/tags/{kernel.RELEASE.version}", "HEAD")
    releases.fetch(without_cargo_or_github, tmp_path / "kernel")
    assert (tmp_path / "kernel" / "tasks.c").read_text() == "released"


def test_a_kernel_that_nothing_can_fetch(tmp_path, monkeypatch, without_cargo_or_github):
    def offline(prefix):
        raise Refusal("no route")

    monkeypatch.setattr(toolchain, "borrow_cargo", offline)
    with pytest.raises(Refusal, match=r"(?s)  git: .*  cargo: no route.*FREERTOS_KERNEL_PATH"):
        releases.fetch(without_cargo_or_github, tmp_path / "kernel")


@pytest.mark.full
def test_without_cargo_or_github_the_kernel_still_comes(tmp_path, without_cargo_or_github):
    (tmp_path / "entry").mkdir()
    tree = tmp_path / "entry" / "kernel"
    releases.fetch(without_cargo_or_github, tree)
    assert list(tree.parent.iterdir()) == [tree]
    assert (tree / "tasks.c").read_text().count(f"FreeRTOS Kernel {kernel.RELEASE.version}") == 1


@pytest.mark.full
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_from_an_empty_folder_to_a_verdict(tmp_path, source, wheel, unpacked_sdist):
    commit_all(unpacked_sdist)
    venv, folder = tmp_path / "venv", tmp_path / "empty"
    folder.mkdir()
    output(sys.executable, "-m", "venv", "--without-pip", venv)
    pip = [sys.executable, "-m", "pip", "--python", venv / "bin" / "python", "install"]
    wanted = wheel if source == "wheel" else f"git+{unpacked_sdist.as_uri()}"
    output(*pip, "--no-compile", "--constraint", paths.ROOT / "constraints.txt", wanted)
    shutil.rmtree(unpacked_sdist)
    (package,) = venv.glob("lib/*/site-packages/quietswitch")

    def installed():
        files = (file for file in package.rglob("*") if file.is_file() and file.suffix != ".pyc")
        return {file: file.stat().st_mtime_ns for file in files}

    def quietswitch(*arguments, status=0):
        return output(venv / "bin" / "quietswitch", *arguments, cwd=folder, status=status)

    before = installed()
    assert Path(quietswitch("path", "port")).is_relative_to(package)
    quietswitch("new", "app")
    assert "\nsecure: " in quietswitch("verify", "app")
    assert "error: leak 1 (" in quietswitch("verify", "app", *NO_DEFENCE, status=1)

    quietswitch("doctor", "--install", "--json", "doctor.json")
    findings = json.loads((folder / "doctor.json").read_text())["findings"]
    assert {finding["state"] for finding in findings} == {"found"}
    assert installed() == before
