"""`quietswitch esp` and `run --pcap` as a user meets them, and the file of keys."""

import codecs
import os
import re
import shutil
from dataclasses import replace
from ipaddress import IPv6Address
from xml.etree import ElementTree

import apps
import esp_node
import esp_oracles as oracles
import pytest
from conformance import conforming
from hypothesis import given, settings
from hypothesis import strategies as st
from quietswitch import paths
from quietswitch.errors import Refusal
from quietswitch.esp import associations, packets
from quietswitch.esp.associations import Suite
from support import build_app, cli

DEMO = paths.DEMO / "esp_store"
KEYS = DEMO / "esp_sa"
TEXT = KEYS.read_text()
TABLE = associations.read(KEYS).usable
LOG, CTR_LOG, REQUESTS, ANSWERS = (TABLE[spi] for spi in (1, 2, 0x100, 0x101))
FILES = "--json", "r.json", "--junit", "r.xml"

full = pytest.mark.full


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def built():
    """The demo with three readings, under the suite that has every mode."""
    return build_app(DEMO, None, {"READINGS": 3, "SUITE": "eEspCtrXcbc"}, strict=False).path


@pytest.fixture
def elf(tmp_path, built):
    """With the keys beside it."""
    shutil.copy(KEYS, tmp_path)
    return shutil.copy(built, tmp_path / "node.elf")


def ask(status, *arguments):
    """The records as printed, and the last message."""
    done = cli("esp", *arguments)
    assert done.returncode == status, done.stderr
    return done.stdout.splitlines(), done.stderr.splitlines()[-1]


def refused(*arguments):
    records, message = ask(2, *arguments)
    assert records == []
    assert message.startswith("error: ")
    return message


def numbers_of(records):
    return [int(line.partition("\t")[0]) for line in records]


def problems(folder):
    (case,) = ElementTree.parse(folder / "r.xml").iter("testcase")
    return [(each.tag, each.get("type")) for each in case if each.tag != "system-out"]


def keys_with_a_wrong(association, part="key"):
    key = getattr(association, part)
    return TEXT.replace(key.hex(), key[::-1].hex())


# quietswitch esp


def test_the_demo_gives_what_it_has_logged(tmp_path):
    done = cli("esp", DEMO, *FILES, "--pcap", "r.pcap")
    assert done.returncode == 0, done.stderr
    logged = re.findall(r"^logged (reading \d+ at tick \d+: \d+\.\d C)$", done.stderr, re.MULTILINE)
    assert len(logged) == 12
    assert done.stdout == "".join(f"{n}\t{text}\n" for n, text in enumerate(logged, 1))
    assert done.stderr.endswith("\n12 of 12 records are good, in mode D\n")

    record = conforming(tmp_path / "r.json")
    assert (record["command"], record["mode"], record["records_in_file"]) == ("esp", "D", 12)
    assert [bytes.fromhex(each["data"]).decode() for each in record["records"]] == logged
    assert problems(tmp_path) == []
    # The demo sends its log unasked too.
    seen = oracles.by_tshark(tmp_path / "r.pcap", DEMO)
    assert [each.port for each in seen] == [61616] * 24 + [61617]


@full
def test_the_firmwares_lines_stay_whole():
    done = cli("esp", DEMO, "-DREADINGS=40", "--count", 1)
    assert len(re.findall(r"^logged reading .* C$", done.stderr, re.MULTILINE)) == 40


@pytest.mark.parametrize(
    ("options", "numbers"),
    [
        ("--first 2 --count 1 --mode c --to [fe80::2%eth0]", [2]),
        pytest.param("--first 2 --mode A", [2, 3], marks=full),
        pytest.param("--count 2 --mode B", [1, 2], marks=full),
        pytest.param("--mode C --to fd00:5153::2", [1, 2, 3], marks=full),
        pytest.param("--first 3 --count 1 --at 100000", [3], marks=full),
        pytest.param("--first 4", [], marks=full),
    ],
)
def test_a_range_in_a_mode(elf, options, numbers):
    records, message = ask(0, elf, *options.split())
    assert [line.split()[:3] for line in records] == [[f"{n}", "reading", f"{n}"] for n in numbers]
    mode = (re.findall(r"--mode (.)", options) or ["D"])[0].upper()
    assert message == f"{len(numbers)} of {len(numbers)} records are good, in mode {mode}"


@full
def test_a_node_that_sends_frames_is_asked_in_frames(tmp_path):
    options = "-DconfigESP_WIRE=esp6LOWPAN", "-DconfigESP_PAN_ID=0xbeef", "--pcap", "r.pcap"
    assert numbers_of(ask(0, DEMO, *options, "--first", 11)[0]) == [11, 12]
    assert oracles.fields(tmp_path / "r.pcap", ["wpan.dst_pan"]) == [["0xbeef"]] * 15


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--first 2 --count 3", "no such record; they count from 1, and it has 3"),
        pytest.param("--first 5", "no such record", marks=full),
        pytest.param("--file 7", "there is no such file", marks=full),
        pytest.param("--mode C", "--mode C and --to go together", marks=full),
        pytest.param("--to ::1", "--mode C and --to go together", marks=full),
        pytest.param("--mode C --to 192.0.2.1", "expected an IPv6 address", marks=full),
        pytest.param("--sa absent", "cannot read absent: No such file", marks=full),
        pytest.param("--sa .", "cannot read .: Is a directory", marks=full),
        pytest.param("-DREADINGS=1", "already built", marks=full),
    ],
)
def test_a_request_that_cannot_be_met(tmp_path, elf, options, cause):
    (tmp_path / "r.json").write_text("an older pass")
    assert cause in refused(elf, *options.split(), *FILES)
    assert problems(tmp_path) == [("error", "bad input")]
    assert not (tmp_path / "r.json").exists()


@full
@pytest.mark.parametrize("option", ["--first=0", "--count=0", "--file=8", "--mode=E", "--at=-1"])
def test_a_value_out_of_range(option):
    done = cli("esp", DEMO, option)
    assert (done.returncode, done.stdout) == (2, "")
    assert option.partition("=")[0] in done.stderr


@full
@pytest.mark.parametrize("options", ["--mode B", "--mode C --to fd00:5153::2"])
def test_modes_b_and_c_are_refused_under_gcm(options):
    assert "would use a nonce twice under GCM" in refused(DEMO, *options.split())


def test_records_outlast_runs_and_stay_harmless_text(tmp_path, elf):
    shown = {
        b"": "",
        b"\x1b[2J\x1b]0;title\x07": r"\x1b[2J\x1b]0;title\x07",
        b"1\r\n9\tforged\0\x7f": r"1\r\n9\tforged\x00\x7f",
        b"\xff\x9b \\x9b": r"\xff\x9b \\x9b",
        "21 °C [red]\u202e\u2028\x9b".encode(): r"21 °C [red]\u202e\u2028\x9b",
    }
    orders = esp_node.start(TABLE.values()), esp_node.create(5, LOG.spi)
    esp_node.Device(tmp_path / "nvm")(*orders, *(esp_node.append(5, data) for data in shown))
    asked = elf, "--nvm", "nvm", "--file", 5
    assert ask(0, *asked)[0] == [f"{n}\t{text}" for n, text in enumerate(shown.values(), 1)]
    assert ask(0, *asked, "--hex")[0] == [f"{n}\t{data.hex()}" for n, data in enumerate(shown, 1)]


@full
def test_each_run_adds_to_the_log_of_its_device(elf):
    first, _ = ask(0, elf, "--nvm", "nvm")
    apps.succeeds(elf, "--nvm", "nvm")
    third, _ = ask(0, elf, "--nvm", "nvm")
    assert (third[:3], numbers_of(third)) == (first, list(range(1, 10)))
    assert numbers_of(ask(0, elf)[0]) == [1, 2, 3]


def test_an_elf_file_with_no_keys_beside_it_needs_sa(tmp_path, elf):
    (tmp_path / "esp_sa").rename("my keys")
    assert "name the file with the keys by --sa" in refused(elf)
    assert numbers_of(ask(0, elf, "--sa", "my keys")[0]) == [1, 2, 3]


@full
def test_firmware_without_the_store(tmp_path):
    assert "the firmware has no ESP store" in refused(apps.bare(tmp_path / "app"), "--sa", KEYS)


@pytest.mark.parametrize("part", ["xcbc_key", pytest.param("key", marks=full)])
def test_a_wrong_key_for_the_file_gives_no_record(tmp_path, elf, part):
    (tmp_path / "esp_sa").write_text(keys_with_a_wrong(CTR_LOG, part))
    records, message = ask(1, elf, *FILES)
    assert records == []
    assert message.startswith("0 of 3 records are good") and "under other keys: 1 to 3" in message
    states = [(each["state"], each["data"]) for each in conforming(tmp_path / "r.json")["records"]]
    assert states == [("damaged", None)] * 3
    assert problems(tmp_path) == [("failure", "bad records")]


@full
@pytest.mark.parametrize(
    ("keys", "status", "cause"),
    [
        (keys_with_a_wrong(REQUESTS), 1, "It may have other keys"),
        (keys_with_a_wrong(ANSWERS), 1, "It may have other keys"),
        (TEXT.replace("0x00000002", "0x3"), 2, "esp_sa has no row with SPI 0x2, for the file"),
        (TEXT.replace("0x00000100", "0x3"), 2, "SPI 0x100, for configESP_REQUEST_SPI"),
    ],
    ids=["requests", "answers", "no row for the file", "no row for requests"],
)
def test_other_wrong_keys_are_named(tmp_path, elf, keys, status, cause):
    (tmp_path / "esp_sa").write_text(keys)
    records, message = ask(status, elf)
    assert records == []
    assert cause in message


@pytest.mark.parametrize(
    ("option", "cause"),
    [
        ("--at=99000000", "had not called eEspAnswer"),
        pytest.param("--max-cycles=1000", "needs more than --max-cycles", marks=full),
    ],
)
def test_no_answer_is_no_verdict(tmp_path, elf, option, cause):
    records, message = ask(3, elf, option, *FILES)
    assert records == conforming(tmp_path / "r.json")["records"] == []
    assert message.startswith("no answer: ") and cause in message
    assert problems(tmp_path) == [("error", "no answer")]


@full
def test_firmware_that_fails_before_it_answers(tmp_path):
    app = shutil.copytree(DEMO, tmp_path / "app")
    source = (app / "main.c").read_text()
    failing = source.replace("( void ) eEspAnswer();", 'printf( "half a line" ); exit( 5 );')
    (app / "main.c").write_text(failing)
    done = cli("esp", app)
    assert (done.returncode, done.stdout) == (1, "")
    assert re.search(r"\nhalf a line\nno answer: .*status 5", done.stderr), done.stderr


# --pcap


@pytest.mark.parametrize(
    "arguments",
    [
        "esp node.elf --sa other --pcap esp_sa",
        "run node.elf --pcap other --trace other",
        *(
            pytest.param(arguments, marks=full)
            for arguments in (
                "esp node.elf --pcap esp_sa",
                "esp node.elf --sa other --pcap ./other",
                "esp node.elf --pcap node.elf",
                "esp node.elf --pcap r --json r",
                "esp node.elf --nvm nvm --pcap nvm.vault",
                "run node.elf --pcap node.elf",
                "run node.elf --pcap other --waves other",
                "run node.elf --pcap r --junit r",
                "run node.elf --nvm other --pcap other",
            )
        ),
    ],
)
def test_a_capture_may_not_go_over_another_file(tmp_path, built, elf, arguments):
    done = cli(*arguments.split())
    assert done.returncode == 2
    assert re.fullmatch(r"error: \S+ is named (twice|for two results).*\n", done.stderr)
    assert (elf.read_bytes(), (tmp_path / "esp_sa").read_text()) == (built.read_bytes(), TEXT)


@full
@pytest.mark.parametrize("command", ["run", "esp"])
def test_a_capture_that_cannot_be_written_is_refused_before_the_run(elf, command):
    done = cli(command, elf, "--pcap", "absent/r.pcap")
    assert (done.returncode, done.stderr) == (2, "error: cannot write to absent/r.pcap\n")


def test_a_capture_of_nothing_is_valid_even_after_no_verdict(tmp_path, elf):
    (tmp_path / "r.pcap").write_text("an older one")
    assert cli("run", elf, "--max-cycles", 1000, "--pcap", "r.pcap").returncode == 3
    assert oracles.captured(tmp_path / "r.pcap") == (oracles.RAW_IP, [])
    assert oracles.fields(tmp_path / "r.pcap", ["frame.len"]) == []


@full
def test_a_capture_of_firmware_without_the_store(tmp_path):
    apps.succeeds(apps.bare(tmp_path / "app"), "--pcap", "r.pcap")
    assert oracles.captured(tmp_path / "r.pcap") == (oracles.RAW_IP, [])


@full
def test_a_trace_leaves_the_capture_as_it_is(tmp_path):
    body = "for (int n = 1; n <= 3; n++) {\n"
    body += "boardREGISTER(QS_LINK_OUT) = 0x636261; boardREGISTER(QS_LINK_SEND) = n; }"
    app = apps.bare(tmp_path / "app", body)
    apps.succeeds(app, "--pcap", "alone.pcap")
    apps.succeeds(app, "--pcap", "traced.pcap", "--trace", "trace")
    _, sent = oracles.captured(tmp_path / "alone.pcap")
    assert [data for data, _ in sent] == [b"a", b"ab", b"abc"]
    assert (tmp_path / "traced.pcap").read_bytes() == (tmp_path / "alone.pcap").read_bytes()
    assert "main" in (tmp_path / "trace").read_text()


def test_a_capture_goes_on_through_a_power_cut(tmp_path, elf):
    apps.succeeds(elf, "--pcap", "whole.pcap")
    _, whole = oracles.captured(tmp_path / "whole.pcap")
    cut = whole[1][1] + 10  # A microsecond is a cycle.
    apps.succeeds(elf, "--pcap", "cut.pcap", "--power-cut-at", cut)
    _, sent = oracles.captured(tmp_path / "cut.pcap")
    assert sent[:2] == whole[:2]
    assert all(time > cut for _, time in sent[2:])
    seen = oracles.by_scapy(tmp_path / "cut.pcap", TABLE.values())
    assert [int(each.payload.split()[1]) for each in seen] == [1, 2, 1, 2, 3, 4, 5, 6]


# The file of keys

# Wireshark would end a key that is typed as text at a zero byte, which this one lacks.
SAMPLE = replace(CTR_LOG, key=LOG.key)
ROW = oracles.row(SAMPLE)
KEY, XCBC_KEY = SAMPLE.key.hex(), SAMPLE.xcbc_key.hex()


def read(folder, content):
    return associations.read(apps.write(folder, {"esp_sa": content}) / "esp_sa")


def escaped(key):
    """As Wireshark saves a key that was typed as text."""
    return "".join(chr(b) if 32 <= b < 127 and b not in b'"\\' else f"\\x{b:02x}" for b in key)


AS_WIRESHARK_READS_THEM = {
    "its own heading": "# This file is automatically generated, DO NOT MODIFY.\n" + ROW,
    "later versions' columns": ROW.replace("\n", ',"32-bit","0"\n'),
    "short SPI": ROW.replace("0x00000002", "0X2"),
    "long SPI": ROW.replace("0x00000002", "0x0000000002"),
    "decimal SPI": ROW.replace("0x00000002", "2"),
    "capitals": ROW.replace(f"0x{KEY}", f"0X{KEY.upper()}").replace("fd00", "FD00"),
    "key as text": ROW.replace(f"0x{KEY}", escaped(SAMPLE.key)),
    "whole prefix": ROW.replace('::1"', '::1/128"'),
    "address in full": ROW.replace("::a", ":0:0:0:0:0:000a"),
    "spaces": "  # indented\n\n  " + ROW.replace('","', '" , "'),
    "CRLF": ROW.replace("\n", "\r\n"),
    "Latin-1": f"# é\n{ROW}".encode("latin-1"),
    "other peers": '"IPv4","*","*","0x2","NULL","","NULL",""\n'
    + '"IPv6","fe80::1","*","*","NULL","","NULL",""\n'
    + ROW
    + oracles.row(SAMPLE, "*"),
}
AS_ONLY_WE_READ_THEM = {
    "BOM": codecs.BOM_UTF8 + ROW.encode(),
    "CR": f"# é\n{ROW}".replace("\n", "\r"),
    "no last line end": ROW.rstrip(),
    "from a spreadsheet": ROW.replace('"', ""),
    "pasted with spaces": ROW.replace(f"0x{KEY}", f" 0x{KEY} "),
    "any protocol": ROW.replace("IPv6", "Any"),
}
SPELLINGS = AS_WIRESHARK_READS_THEM | AS_ONLY_WE_READ_THEM


@pytest.mark.parametrize("content", SPELLINGS.values(), ids=SPELLINGS)
def test_keys_as_they_are_saved(tmp_path, content):
    table = read(tmp_path, content)
    assert (table.usable, table.unusable) == ({2: SAMPLE}, {})


@full
@pytest.mark.parametrize("name", AS_WIRESHARK_READS_THEM)
def test_wireshark_finds_the_same_keys_there(tmp_path, name):
    apps.write(tmp_path, {"esp_sa": SPELLINGS[name]})
    packet = packets.seal(SAMPLE, 1, 1, packets.Datagram(61616, b"reading"))
    (seen,) = oracles.by_tshark(oracles.capture(tmp_path / "r.pcap", [bytes(packet)]), tmp_path)
    assert seen.payload == b"reading"


@pytest.mark.parametrize(
    "key", [b" twenty characters, ", b'\\x41 "quoted" \\\\ an\t', "é".encode() * 10, b"\xe9" * 20]
)
def test_a_key_as_text_is_its_very_bytes(tmp_path, key):
    needs_escapes = b'"' in key
    written = escaped(key).encode() if needs_escapes else key
    table = read(tmp_path, ROW.encode().replace(f"0x{KEY}".encode(), written))
    assert table.get(2, "").key == key


def test_older_versions_name_for_gcm(tmp_path):
    row = oracles.row(LOG).replace(" with 16 octet ICV", "")
    row = row.replace("NULL", "ANY 128 bit authentication [no checking]")
    assert read(tmp_path, row).usable == {1: LOG}


def test_the_demos_keys():
    assert [each.suite for each in TABLE.values()] == [Suite.GCM, Suite.CTR_XCBC, *[Suite.GCM] * 2]
    assert (CTR_LOG.source, CTR_LOG.destination) == (REQUESTS.destination, REQUESTS.source)
    assert REQUESTS.source == IPv6Address("fd00:5153::1")
    assert KEY not in repr(TABLE) and repr(LOG.key) not in repr(TABLE)


def has_a_key(message):
    return any(key[at : at + 8] in message.lower() for key in (KEY, XCBC_KEY) for at in range(25))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (ROW.replace(f"0x{KEY}", KEY), "has 40 bytes, not 20 or 36. Hexadecimal digits need 0x"),
        (ROW.replace(KEY, KEY[:32]), "with its 4 bytes of salt, has 16 bytes, not 20 or 36$"),
        (ROW.replace(KEY, KEY + KEY[:16]), "has 28 bytes"),
        (ROW.replace(KEY, KEY[1:]), "pairs of hexadecimal digits"),
        (ROW.replace(KEY, f"{KEY[:8]} {KEY[8:]}"), "pairs of hexadecimal digits"),
        (ROW.replace(f"0x{KEY}", f"\\xzz{KEY[:19]}"), "has a backslash"),
        (ROW.replace(f"0x{XCBC_KEY}", ""), "authentication key has 0 bytes, not 16$"),
        (ROW.replace("AES-CTR [RFC3686]", "AES-CBC [RFC3602]"), "the node's suites are"),
        (ROW.replace("\n", ',"64-bit","0"'), "no extended sequence numbers"),
        (ROW.replace("0x00000002", "00000002"), "decimal with no leading 0"),
        (ROW.replace("0x00000002", "0"), "SPI must be from 1"),
        (ROW.replace("0x00000002", "0x100000000"), "SPI must be from 1"),
        (ROW.replace("0x00000002", f"0x{KEY}"), "the SPI must be"),
        (ROW.replace("fd00:5153::a", f"0x{KEY}"), "source must be one whole IPv6 address"),
        (ROW.replace("fd00:5153::1", "*"), "destination must be one whole"),
        (ROW.replace("::1", "::/64"), "destination must be one whole"),
        (ROW.replace("::1", "::1%eth0"), "destination must be one whole"),
        (ROW.replace("IPv6", "Protocol"), 'first field must be "IPv6"'),
        (re.sub('"(.*?)"', "\u201c\\1\u201d", ROW), "straight quotes"),
        (ROW.replace(",", ";"), "field 1 needs .* a comma"),
        (ROW.replace("\n", " # the log"), "field 8 needs .* the end of the line"),
        (ROW.replace(f'{KEY}"', KEY), "field 6 needs a straight quote"),
        (ROW.replace("\n", ","), "expected 8 or 10 fields .*, not 9"),
        (f"0x{KEY}", "expected 8 or 10 fields .*, not 1"),
    ],
    ids=range(24),
)
def test_a_bad_row_is_named_with_its_line_and_without_its_keys(tmp_path, content, cause):
    with pytest.raises(Refusal, match=rf"^{tmp_path}/esp_sa:3: .*{cause}") as refusal:
        read(tmp_path, f"# The log.\r\n\r\n{content}").get(2, "the file")
    assert not has_a_key(str(refusal.value))


def test_a_second_row_may_not_have_other_keys(tmp_path):
    table = read(tmp_path, ROW + oracles.row(replace(SAMPLE, xcbc_key=bytes(16))))
    with pytest.raises(Refusal, match="esp_sa:2: an earlier row has other keys for SPI 0x2"):
        table.get(2, "the file")


def test_another_peers_row_is_an_error_only_in_the_nodes_own_file(tmp_path):
    table = read(tmp_path, ROW + '"IPv6","*","*","0x7","NULL","","NULL",""')
    assert table.get(2, "the file") == SAMPLE
    with pytest.raises(Refusal, match="esp_sa:2: the node's suites are"):
        associations.header(table)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (ROW.encode("utf-16"), "is not UTF-8 text"),
        ("#" * 2**20 + "\n", "is over 1 MiB"),
        ("# none yet", "has no association"),
    ],
    ids=["UTF-16", "large", "empty"],
)
def test_a_file_that_holds_no_keys(tmp_path, content, cause):
    with pytest.raises(Refusal, match=cause):
        associations.header(read(tmp_path, content))


def test_keys_can_come_through_a_pipe(tmp_path):
    reading, writing = os.pipe()
    with open(reading, "rb"), open(writing, "w") as stream:  # noqa: PTH123
        stream.write(TEXT)
        stream.close()
        assert associations.read(tmp_path / f"/dev/fd/{reading}").usable == TABLE


@st.composite
def jumbled_rows(draw):
    row = ",".join(draw(st.just(ROW.split(",")) | st.permutations(ROW.strip().split(",")))).encode()
    at = draw(st.integers(0, len(row)))
    typed = draw(st.sampled_from([b'"', b",", b"\\x", b"\n", b"*"]) | st.binary(max_size=3))
    return row[:at] + typed + row[at + draw(st.integers(0, 3)) :]


@settings(derandomize=True, database=None, deadline=None, max_examples=150)
@given(jumbled_rows())
def check_jumbled_rows(folder, row):
    message = ""
    try:
        associations.header(read(folder, row))
    except Refusal as refusal:
        message = str(refusal)
    assert not has_a_key(message)
    assert message == "" or message.startswith(f"{folder}/esp_sa")


def test_no_jumbled_row_gives_a_crash_or_a_key_away(tmp_path):
    check_jumbled_rows(tmp_path)


@full
def test_a_bad_row_stops_the_build(tmp_path):
    app = shutil.copytree(DEMO, tmp_path / "app")
    (app / "esp_sa").write_text(TEXT.replace(XCBC_KEY, XCBC_KEY[2:]))
    cause = "esp_sa:5: the authentication key has 15 bytes, not 16"
    assert apps.refused(app) == f"error: {app}/{cause}"


# FreeRTOSConfig.h


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("configESP_WIER esp6LOWPAN", "Did you mean configESP_WIRE"),
        ("configEsp_ACCELERATOR 0", "Did you mean configESP_ACCELERATOR"),
        ("configUSE_ESPSTORE 1", "sets configUSE_ESP_STORE to 1"),
        ("configESPWIRE esp6LOWPAN", "Did you mean configESP_WIRE"),
        ("configUSE_ESP_STORE yes", "set configUSE_ESP_STORE to 1"),
        ("configESP_WIRE esp6LoWPAN", "configESP_WIRE is espIPV6 or esp6LOWPAN"),
        ("configESP_ACCELERATOR 2", "configESP_ACCELERATOR is 0 or 1"),
        pytest.param("configESP_ACCELERATOR yes", "configESP_ACCELERATOR is 0 or 1", marks=full),
        ("configESP_PORT 61617", "configESP_PORT is 1 to 65535, but not 61617"),
        ("configESP_PAN_ID 0xffff", "configESP_PAN_ID is 1 to 0xfffe"),
        ("configESP_STORE_BYTES 64K", "configESP_STORE_BYTES is a multiple of 1024"),
        ("configESP_REQUEST_SPI 0x101", "two different numbers"),
    ],
)
def test_a_misspelt_option_or_value_stops_the_build(tmp_path, line, cause):
    app = shutil.copytree(DEMO, tmp_path / "app")
    switch = "#define configUSE_ESP_STORE 1\n"
    lines = f"{switch * line.lower().startswith('configesp')}#define {line}\n"
    (app / "FreeRTOSConfig.h").write_text(
        (DEMO / "FreeRTOSConfig.h").read_text().replace(switch, lines)
    )
    with pytest.raises(Refusal, match=cause):
        build_app(app, strict=False)
