"""The secured core against stock Ibex, in every cycle, under random delays and traps."""

import lockstep
import mutants
import pytest
from quietswitch import hardware, native, paths, synth
from quietswitch.hardware import Core
from support import build_app

# The services' benchmarks wait for the host.
DEMOS = sorted(
    {main.parent.name for main in paths.DEMO.glob("*/main.c")}
    - {"attest_bench", "checkpoint_bench", "esp_bench"}
)

# Shorter, and with a deadline that allows for the delays.
DEFINES = {"checkpoint": {"BATCHES": 20}, "attest": {"DEADLINE": 10_000}}

INSTRUCTIONS = """lui auipc jal jalr beq bne blt bge bltu bgeu lb lh lw lbu lhu sb sh sw addi slti
    sltiu xori ori andi slli srli srai add sub sll slt sltu xor srl sra or and fence fence.i mul
    mulh mulhsu mulhu div divu rem remu csrrw csrrs csrrc csrrwi csrrsi csrrci mret c.addi4spn c.lw
    c.sw c.addi c.jal c.li c.addi16sp c.lui c.srli c.srai c.andi c.sub c.xor c.or c.and c.j c.beqz
    c.bnez c.slli c.lwsp c.jr c.mv c.jalr c.add c.swsp""".split()  # noqa: SIM905
DELAYS = [
    f"{port}_{phase}_delayed" for port in ("fetch", "data") for phase in ("grant", "response")
]
CHANGES = [f"changed_x{n}" for n in range(1, 32)]
# Fetch error, illegal, breakpoint, load error, store error, ecall from user and from machine mode.
EXCEPTIONS = [f"exception_{cause}" for cause in (1, 2, 3, 5, 7, 8, 11)]
INTERRUPTS = [f"interrupt_{cause}" for cause in (3, 7, 11, *range(16, 32))]

AT_LEAST_ONCE_IN = {
    300: [*INSTRUCTIONS, *DELAYS, *CHANGES, "misaligned_access", "misaligned_instruction"],
    30_000: [*EXCEPTIONS, *INTERRUPTS, "wfi", "asleep"],
}


@pytest.fixture(scope="module")
def bench():
    return lockstep.bench(hardware.core_files(Core.SECURED))


def agrees_on_random_instructions(program, instructions, seed):
    ending, counts, _ = lockstep.on_random_instructions(program, instructions, seed)
    print(dict(counts))
    assert ending == "finished"
    assert counts["completed"] == instructions
    for period, events in AT_LEAST_ONCE_IN.items():
        assert not {e: counts[e] for e in events if counts[e] < instructions / period}


def agrees_on_firmware(program, firmware):
    ending, counts, console = lockstep.on_firmware(program, firmware)
    assert (ending, counts.get("exit_status")) == ("finished", 0), console
    assert console and all(counts[delay] for delay in DELAYS)


@pytest.mark.parametrize(
    ("instructions", "seed"), [(500_000, 1), pytest.param(10_000_000, 2, marks=pytest.mark.full)]
)
def test_random_instructions(bench, instructions, seed):
    agrees_on_random_instructions(bench, instructions, seed)


@pytest.mark.parametrize("demo", DEMOS)
def test_demo(bench, demo):
    agrees_on_firmware(bench, build_app(paths.DEMO / demo, None, DEFINES.get(demo)))


def test_a_broken_predecoder_is_caught(tmp_path):
    sources = mutants.sources(tmp_path, *mutants.LOSES_CSR_READS)
    program = lockstep.bench(sources, optimisation=["-O0"])
    ending = lockstep.on_random_instructions(program, 10_000, seed=1).ending
    assert ending.startswith("mismatch") and " x" in ending


@pytest.mark.full
def test_rv32e():
    program = lockstep.bench(hardware.core_files(Core.SECURED), rv32e=True)
    agrees_on_firmware(program, build_app(paths.DEMO / "blinky", arch="rv32emc"))


@pytest.mark.full
def test_the_secured_netlist_equals_the_stock_rtl():
    netlist = synth.core_netlist(Core.SECURED).verilog
    program = lockstep.bench([netlist], optimisation=native.FOR_NETLISTS)
    agrees_on_random_instructions(program, 500_000, seed=3)
