"""`run --nvm`: files that it refuses stay as they are, and a stopped run leaves whole ones."""

import errno
import os
import resource
import signal
import subprocess
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest
from apps import bare, refused, succeeds
from power_cuts import boots, boots_firmware
from quietswitch import nvm
from quietswitch.errors import Refusal
from support import QUIETSWITCH, build_app, passes
from waiting import wait_until


@pytest.fixture(scope="module")
def app():
    return boots_firmware().path


@pytest.fixture
def file(tmp_path):
    """The memory of a device that has booted once."""
    (tmp_path / "device").mkdir()
    passes(boots_firmware(), nvm=tmp_path / "device" / "nvm")
    return tmp_path / "device" / "nvm"


def contents(folder):
    return {each.name: each.is_file() and each.read_bytes() for each in folder.iterdir()}


def earlier_boots(app, file):
    (boot,) = boots(succeeds(app, "--nvm", file).stdout)
    assert boot.nvm_count == boot.vault_count
    return boot.nvm_count


def edited(change):
    return lambda path: path.write_bytes(change(path.read_bytes()))


def replaced(make):
    return lambda path: (path.unlink(), make(path))


def of_format(number):
    return edited(lambda data: data[:12] + bytes([number]) + data[13:] + b"more" * number)


SPOILT = {
    "short": ("nvm", edited(lambda data: data[:-1]), "nvm has 262,143 bytes"),
    "long": ("nvm", edited(lambda data: data + b"\xff"), "nvm has 262,145 bytes"),
    "empty": ("nvm", edited(lambda data: b""), "nvm has 0 bytes"),
    "folder": ("nvm", replaced(Path.mkdir), "cannot write to"),
    "pipe": ("nvm", replaced(os.mkfifo), "nvm is not a regular file"),
    "loop": ("nvm", replaced(lambda path: path.symlink_to(path)), "symbolic links"),
    "link to nowhere": ("nvm", replaced(lambda path: path.symlink_to("no/such")), "cannot write"),
    "short vault": ("nvm.vault", edited(lambda data: data[:-1]), "vault has 527 bytes"),
    "empty vault": ("nvm.vault", edited(lambda data: b""), "is not a device's vault"),
    "other magic": ("nvm.vault", edited(lambda data: b"q" + data[1:]), "is not a device's vault"),
    "format 0": ("nvm.vault", of_format(0), "is not a device's vault"),
    "later format": ("nvm.vault", of_format(2), "is of a later format, 2,"),
    "vault a pipe": ("nvm.vault", replaced(os.mkfifo), "vault is not a regular file"),
    "vault a loop": ("nvm.vault", replaced(lambda path: path.symlink_to(path)), "symbolic links"),
    "no vault": ("nvm.vault", Path.unlink, "nvm.vault is missing"),
}


@pytest.mark.parametrize(("name", "spoil", "words"), SPOILT.values(), ids=SPOILT)
def test_a_file_that_is_no_devices_is_refused_and_left(app, file, name, spoil, words):
    spoil(file.with_name(name))
    before = contents(file.parent)
    assert words in refused(app, "--nvm", file)
    assert contents(file.parent) == before


@pytest.mark.parametrize("option", ["--json", "--junit", "--trace", "--waves"])
def test_no_other_result_goes_over_the_files(app, file, option):
    before = contents(file.parent)
    for taken in (file, nvm.vault_of(file)):
        assert "is named" in refused(app, "--nvm", file, option, taken)
    assert contents(file.parent) == before


def test_a_new_device_has_the_documented_files(tmp_path):
    with nvm.opened(tmp_path / "new"):
        found = contents(tmp_path)
    assert found.keys() == {"new", "new.vault"} and found["new"] == b"\xff" * 262_144
    header, identity, data = (found["new.vault"][a:b] for a, b in [(0, 16), (16, 80), (80, None)])
    assert header == b"QuietSwitchV\1\0\0\0" and len(set(identity)) > 32 and data == bytes(448)
    assert (tmp_path / "new.vault").stat().st_mode & 0o077 == 0


def test_an_erased_memory_leaves_the_vault_as_it_was(file):
    file.unlink()
    (boot,) = boots(passes(boots_firmware(), nvm=file).output)
    assert (boot.nvm_count, boot.vault_count) == (0, 1)


def test_odd_names_and_links_are_followed(app, tmp_path):
    link, target = tmp_path / "a b=c %s é", tmp_path / "target"
    link.symlink_to(target)
    assert [earlier_boots(app, link), earlier_boots(app, link)] == [0, 1]
    assert link.is_symlink() and target.stat().st_size == len(nvm.ERASED)


def test_a_file_system_without_hard_links_will_do(tmp_path, monkeypatch):
    def link(*paths):
        raise OSError(errno.EPERM, os.strerror(errno.EPERM))

    monkeypatch.setattr(os, "link", link)
    assert boots(passes(boots_firmware(), nvm=tmp_path / "new").output)[0].nvm_count == 0
    assert contents(tmp_path).keys() == {"new", "new.vault"}


def test_a_device_that_another_run_has_just_made_is_kept(tmp_path, monkeypatch):
    def link(draft, target, link=os.link):
        target.write_bytes(draft.read_bytes()[:-1] + b"!")
        link(draft, target)

    monkeypatch.setattr(os, "link", link)
    (tmp_path / "new").write_bytes(nvm.ERASED)
    with nvm.opened(tmp_path / "new"):
        assert (tmp_path / "new.vault").read_bytes().endswith(b"!")


def test_a_folder_that_cannot_take_the_files_is_refused(app, tmp_path):
    (tmp_path / "read-only").mkdir(0o555)
    # Permissions stop root only once it has given up its capabilities.
    plainly = ["setpriv", "--bounding-set=-all"] if os.getuid() == 0 else []
    for file in (tmp_path / "missing" / "nvm", tmp_path / "read-only" / "nvm"):
        command = [*plainly, QUIETSWITCH, "run", app, "--nvm", file]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        assert (done.returncode, done.stderr) == (2, f"error: cannot write to {file}\n")


def test_a_full_disk_leaves_no_file(app, file, tmp_path):
    (folder := tmp_path / "full").mkdir()
    done = subprocess.run(
        [QUIETSWITCH, "run", app, "--nvm", folder / "nvm"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000)),
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 2 and not contents(folder)
    assert done.stderr == f"error: cannot write to {folder}/nvm: File too large\n"


COUNTING = """puts("up");
    for (;;) {
        boardREGISTER(QS_NVM_BASE + QS_NVM_SIZE - 4)--;
        boardREGISTER(QS_VAULT_DATA)++;
    }"""


@pytest.fixture(scope="module")
def endless(tmp_path_factory):
    return build_app(bare(tmp_path_factory.mktemp("endless"), COUNTING), strict=False).path


@contextmanager
def storing(endless, file):
    """A run that is storing into both files, and its simulator's process number."""
    before = nvm.vault_of(file).read_bytes()
    with subprocess.Popen(
        [QUIETSWITCH, "run", endless, "--nvm", file, "--max-cycles", str(10**12)],
        stdout=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as command:
        try:
            assert command.stdout.readline() == b"up\n"
            wait_until(lambda: nvm.vault_of(file).read_bytes() != before)
            children = Path(f"/proc/{command.pid}/task/{command.pid}/children")
            yield command, int(children.read_text())
        finally:
            with suppress(ProcessLookupError):
                os.killpg(command.pid, signal.SIGKILL)


@pytest.mark.parametrize(
    ("number", "whom"),
    [
        (signal.SIGINT, "command"),
        (signal.SIGTERM, "command"),
        (signal.SIGKILL, "command"),
        (signal.SIGKILL, "simulator"),
    ],
)
def test_stopping_a_run_is_a_power_cut(endless, file, number, whom):
    with storing(endless, file) as (command, simulator):
        os.kill(command.pid if whom == "command" else simulator, number)
        assert command.wait() != 0
        wait_until(lambda: is_free(file))
    assert contents(file.parent).keys() == {"nvm", "nvm.vault"}
    (boot,) = boots(passes(boots_firmware(), nvm=file).output)
    assert boot.vault_count > 1 and boot.nvm_count - boot.vault_count in (0, 1)


def is_free(file):
    with suppress(Refusal), nvm.opened(file):
        return True
    return False


def test_a_second_run_is_refused_for_as_long_as_the_first_simulator_lives(
    app, endless, file, monkeypatch
):
    with storing(endless, file) as (command, simulator):
        assert refused(app, "--nvm", file) == f"error: another run is using {file}"
        # Stopped, it cannot notice that its parent has gone.
        os.kill(simulator, signal.SIGSTOP)
        command.kill()
        command.wait()
        monkeypatch.setattr(nvm, "_LOCK_SECONDS", 0)
        assert not is_free(file)
    wait_until(lambda: is_free(file))
