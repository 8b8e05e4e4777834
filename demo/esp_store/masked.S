/*
 * The masked routine that this application uses.
 * SPDX-License-Identifier: Apache-2.0
 */

#include "keccak_sbox.inc"
