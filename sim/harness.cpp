// Clocks the Verilated SoC and reports what it does. scripts/quietswitch/simulate.py is the other
// end: the RAM image comes on standard input, options as NAME=VALUE arguments, and each line of
// standard output is an event's name followed by decimal numbers.
// SPDX-License-Identifier: Apache-2.0

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <map>
#include <string>
#include <vector>

#include "Vqs_soc.h"
#include "Vqs_soc___024root.h"
#include "events.h"
#include "link.h"
#include "qs_map.h"
#include "supply/supply.h"
#include "verilated.h"
#if VM_TRACE
#include "verilated_vcd_c.h"
#endif
#ifdef QS_DEBUGGABLE
#include "debugger/debugger.h"
#endif

namespace {

constexpr uint64_t kProgressCycles = 1 << 18;
constexpr uint64_t kStuckCycles = 100'000;
constexpr uint32_t kEcallCause = 11;
constexpr int kFaultWords = 7;
constexpr int kMostIdleBoots = 20;

struct Options {
  uint64_t seed = 0, max_cycles = 0, max_windows = 0, max_packets = 0;
  unsigned wait_states = 0;
  size_t image_bytes = QS_RAM_SIZE;
  bool bus = false, instructions = false, marks = false, until_served = false;
  std::map<uint64_t, uint32_t> irqs;  // cycle to lines
  std::vector<uint32_t> snapshots;
  std::string waves;
  std::vector<uint32_t> image_id;
  SupplyOptions supply;
  Link::Packets packets;
  std::multimap<std::string, uint64_t> all;  // for the debugger to pick its own from
};

Options Parse(int argc, char** argv) {
  Options options;
  SupplyOptions& supply = options.supply;
  const std::map<std::string, std::string*> files{
      {"waves", &options.waves}, {"nvm", &supply.nvm}, {"vault", &supply.vault}};
  for (int i = 1; i < argc; ++i) {
    const std::string argument = argv[i];
    const std::string name = argument.substr(0, argument.find('='));
    const std::string value = argument.substr(name.size() + 1);
    if (const auto file = files.find(name); file != files.end()) {
      *file->second = value;
      continue;
    }
    size_t end = 0;
    const uint64_t number = std::stoull(value, &end);
    options.all.emplace(name, number);
    if (name == "seed") options.seed = number;
    if (name == "max_cycles") options.max_cycles = number;
    if (name == "wait_states") options.wait_states = number;
    if (name == "max_windows") options.max_windows = number;
    if (name == "marks") options.marks = number;
    if (name == "bus") options.bus = number;
    if (name == "instructions") options.instructions = number;
    if (name == "snapshot") options.snapshots.push_back(number);
    if (name == "irq") options.irqs[number] |= 1u << std::stoul(value.substr(end + 1));
    if (name == "packet") options.packets.emplace(number, Link::FromHex(value.substr(end + 1)));
    if (name == "max_packets") options.max_packets = number;
    if (name == "until_served") options.until_served = number;
    if (name == "image_bytes") options.image_bytes = number;
    if (name == "image_id") options.image_id.push_back(number);
    if (name == "capacitor") supply.capacitor = number;
    if (name == "aes_draw") supply.aes_draw = number;
    if (name == "cut") supply.cuts.insert(number);
    if (name == "cut_after_bytes") supply.cuts_by_bytes.insert(number);
    if (name == "vault_offset") supply.vault_offset = number;
    if (name == "rv32e") supply.rv32e = number;
  }
  return options;
}

// The debugger pads the image to the size of RAM. That must not wipe what a power cut leaves there.
std::vector<uint32_t> ReadImage(size_t bytes) {
  std::vector<uint32_t> image(QS_RAM_SIZE / 4);
  image.resize((std::min(bytes, std::fread(image.data(), 1, QS_RAM_SIZE, stdin)) + 3) / 4);
  return image;
}

class Harness {
 public:
  explicit Harness(Options options) : options_(std::move(options)) {
#if VM_TRACE
    context_.traceEverOn(true);
    soc_.trace(&waves_, 99);
    waves_.open(options_.waves.c_str());
#endif
    soc_.wait_states_i = options_.wait_states;
    std::ranges::copy(options_.image_id, soc_.image_id_i.data());
  }

  void Run() {
    const char* ending = nullptr;
    while (!ending) {
      soc_.irq_raise_i = 0;
      if (!options_.irqs.empty() && options_.irqs.begin()->first == cycle_) {
        soc_.irq_raise_i = options_.irqs.extract(options_.irqs.begin()).mapped();
      }
      link_.Deliver(cycle_);
      Edge(false);
#ifdef QS_DEBUGGABLE
      if (!debugger_.Observe(cycle_)) {
        ending = "killed";
        break;
      }
#endif
      Observe();
      supply_.BeforeEdge(cycle_);
      Edge(true);
      ++cycle_;
      const bool power_failed = supply_.AfterEdge();
      link_.Collect(cycle_);
      ending = Ending();
      if (power_failed && !ending) ending = BootAgain();
    }
#ifdef QS_DEBUGGABLE
    debugger_.Finish(cycle_, soc_.exit_o || Satisfied());
#endif
    FlushOutput();
    if (exception_cycle_) Emit("exception", {exception_cycle_, exception_pc_, exception_cause_});
    // A task says more about a hang than the interrupt handler in which the limit happened to fall.
    const uint32_t pc = cycle_ - task_cycle_ < kStuckCycles && task_pc_ ? task_pc_ : soc_.pc_o;
    Emit(ending, {cycle_, soc_.value_o, pc, PeakMemory()});
    soc_.final();
  }

 private:
  auto Ram() -> decltype((std::declval<Vqs_soc>().rootp->qs_soc__DOT__u_ram__DOT__words)) {
    return soc_.rootp->qs_soc__DOT__u_ram__DOT__words;
  }

  void Edge(bool level) {
    soc_.clk_i = level;
    soc_.eval();
#if VM_TRACE
    waves_.dump(2 * cycle_ + level);
#endif
  }

  void Observe() {
    const uint32_t pc = soc_.pc_o;
    // A core that an interrupt has just woken takes a few cycles to move.
    const bool awaited = !options_.irqs.empty() || supply_.WillFail() || link_.WillDeliver();
    if (pc != pc_ || soc_.wake_possible_o || awaited) alive_cycle_ = cycle_;
    pc_ = pc;
    if (soc_.irq_enabled_o) {
      task_pc_ = pc;
      task_cycle_ = cycle_;
    }
    if (soc_.trap_o) ObserveTrap();
    if (options_.bus && soc_.bus_valid_o) {
      Emit("access", {cycle_, pc, soc_.bus_addr_o, soc_.bus_we_o, soc_.bus_be_o, soc_.bus_wdata_o,
                      soc_.bus_held_o});
      if (soc_.bus_refused_o) Emit("refused", {cycle_});
    }
    if (options_.instructions && soc_.retire_o) Emit("retired", {cycle_, pc, soc_.instr_o});
    if (options_.marks) ObserveMarks();
    if (soc_.valid_o && !in_progress_ && std::ranges::count(options_.snapshots, pc)) {
      std::vector<uint64_t> numbers{cycle_, pc};
      for (int i = 0; i < 32; ++i) numbers.push_back(soc_.regs_o[i]);
      Emit("snapshot", numbers);
    }
    in_progress_ = soc_.valid_o && !soc_.retire_o;
  }

  void ObserveMarks() {
    if (const uint32_t kind = soc_.retire_o ? MarkKind(soc_.instr_o) : 0) {
      Emit("mark", {cycle_, pc_, kind});
      windows_ += kind == scaMARK_END;
    }
    if (soc_.mtvec_o != vectors_) Emit("vectors", {cycle_, last_pc_, soc_.mtvec_o & ~3u});
    vectors_ = soc_.mtvec_o;
    last_pc_ = pc_;
  }

  void ObserveTrap() {
    const uint32_t cause = uint32_t{soc_.trap_is_irq_o} << 31 | soc_.trap_cause_o;
    if (options_.instructions) Emit("trap", {cycle_, pc_, cause});
    if (!soc_.trap_is_irq_o && cause != kEcallCause) {
      exception_cycle_ = cycle_;
      exception_pc_ = pc_;
      exception_cause_ = cause;
    }
  }

  // The ending of a run that has given all that was asked of it.
  const char* Satisfied() const {
    if (windows_ && windows_ == options_.max_windows) return "windows";
    if (link_.sent() && link_.sent() == options_.max_packets) return "packets";
    if (options_.until_served && link_.Served()) return "served";
    return nullptr;
  }

  const char* Ending() {
    if (soc_.console_o) Print(soc_.value_o);
    if (soc_.fault_o) ReportFault(soc_.value_o);
    if (soc_.exit_o) return "exit";
    if (const char* ending = Satisfied()) return ending;
    if (cycle_ % kProgressCycles == 0) {
      Emit("progress", {cycle_});
      FlushOutput();
    }
    if (cycle_ - alive_cycle_ > kStuckCycles) return "stuck";
    return cycle_ >= options_.max_cycles ? "limit" : nullptr;
  }

  const char* BootAgain() {
    Emit("power_cut", {cycle_ - 1});
    if (in_line_) Print('\n');
    const bool stored = supply_.bytes_stored() > bytes_stored_;
    bytes_stored_ = supply_.bytes_stored();
    idle_boots_ = stored ? 0 : idle_boots_ + supply_.drained();
    if (idle_boots_ == kMostIdleBoots) return "starved";
#ifdef QS_DEBUGGABLE
    debugger_.LosePower();
#endif
    link_.LosePower();
    supply_.Boot();
    alive_cycle_ = cycle_;
    exception_cycle_ = task_pc_ = 0;
    in_progress_ = false;
    return nullptr;
  }

  void Print(char character) {
    output_.push_back(static_cast<uint8_t>(character));
    in_line_ = character != '\n';
    if (!in_line_) FlushOutput();
  }

  void ReportFault(uint32_t address) {
    const uint32_t first = (address - QS_RAM_BASE) / 4;
    if (first > QS_RAM_SIZE / 4 - kFaultWords) return;
    Emit("fault", std::vector<uint64_t>(&Ram()[first], &Ram()[first] + kFaultWords));
  }

  void FlushOutput() {
    if (!output_.empty()) Emit("output", output_);
    output_.clear();
    std::fflush(stdout);
  }

  Options options_;
  VerilatedContext context_;
  Vqs_soc soc_{&context_};
  Supply supply_{soc_, options_.supply, options_.seed, ReadImage(options_.image_bytes)};
  Link link_{soc_, options_.packets};
#if VM_TRACE
  VerilatedVcdC waves_;
#endif
#ifdef QS_DEBUGGABLE
  Debugger debugger_{soc_, options_.all, [this] { FlushOutput(); }};
#endif
  uint64_t cycle_ = 0, alive_cycle_ = 0, task_cycle_ = 0, exception_cycle_ = 0;
  uint32_t pc_ = 0, task_pc_ = 0, exception_pc_ = 0, exception_cause_ = 0;
  uint64_t windows_ = 0;
  uint32_t vectors_ = 0, last_pc_ = 0;
  uint64_t bytes_stored_ = 0;
  int idle_boots_ = 0;
  bool in_progress_ = false, in_line_ = false;
  std::vector<uint64_t> output_;
};

}  // namespace

int main(int argc, char** argv) { Harness(Parse(argc, argv)).Run(); }
