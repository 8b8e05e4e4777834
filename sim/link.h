// The host's end of the packet link.
// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <cstdint>
#include <cstring>
#include <map>
#include <string>
#include <vector>

#include "Vqs_soc.h"
#include "Vqs_soc___024root.h"
#include "events.h"
#include "qs_map.h"

class Link {
 public:
  using Packets = std::multimap<uint64_t, std::vector<uint8_t>>;  // by their earliest cycle

  static std::vector<uint8_t> FromHex(const std::string& text) {
    std::vector<uint8_t> bytes;
    for (size_t at = 0; at < text.size(); at += 2) {
      bytes.push_back(std::stoul(text.substr(at, 2), nullptr, 16));
    }
    return bytes;
  }

  Link(Vqs_soc& soc, Packets packets) : soc_(soc), waiting_(std::move(packets)) {}

  // At the start of each cycle. A packet waits until the firmware has let go of the one before.
  void Deliver(uint64_t cycle) {
    soc_.link_arrived_i = 0;
    if (waiting_.empty() || waiting_.begin()->first > cycle || soc_.link_full_o) return;
    const std::vector<uint8_t> packet = waiting_.extract(waiting_.begin()).mapped();
    std::memcpy(Buffers(), packet.data(), packet.size());
    soc_.link_arrived_i = packet.size();
  }

  // After each clock edge.
  void Collect(uint64_t cycle) {
    if (!soc_.link_sent_o) return;
    std::vector<uint64_t> numbers{cycle};
    for (size_t i = 0; i < soc_.link_sent_o; ++i) numbers.push_back(Buffers()[QS_LINK_SIZE + i]);
    Emit("sent", numbers);
    ++sent_;
  }

  // The buffers have no reset, and must not become a memory that outlasts a cut.
  void LosePower() { std::memset(Buffers(), 0, 2 * QS_LINK_SIZE); }

  bool WillDeliver() const { return !waiting_.empty() && !soc_.link_full_o; }
  bool Served() const { return waiting_.empty() && !soc_.link_full_o; }
  uint64_t sent() const { return sent_; }

 private:
  uint8_t* Buffers() {
    return reinterpret_cast<uint8_t*>(
        &soc_.rootp->qs_soc__DOT__u_link__DOT__u_buffers__DOT__words[0]);
  }

  Vqs_soc& soc_;
  Packets waiting_;
  uint64_t sent_ = 0;
};
