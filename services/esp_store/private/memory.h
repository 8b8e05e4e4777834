/*
 * The non-volatile memory, through littlefs. Nothing that comes from it is trusted.
 * SPDX-License-Identifier: Apache-2.0
 */

#ifndef ESP_MEMORY_H
#define ESP_MEMORY_H

#include "vault.h"

/* Formats the memory if the vault says so, and tidies it likewise. A refusal writes nothing. */
EspStatus_t eEspMount( void );

/* A file in the memory has the name of its entry's birth. */

/* Returns how many of the words the file has, or a negated status. */
int iEspLoad( uint64_t ullBorn, size_t uxAt, uint32_t * pulWords, size_t uxWords );

/* Zeros fill any gap before uxAt, and each further call must go on where the last ended. Nothing
 * counts until eEspCommit. After a failure of either, mount anew, which drops what was staged. */
EspStatus_t eEspStage( uint64_t ullBorn, size_t uxAt, const uint32_t * pulWords, size_t uxWords );
EspStatus_t eEspCommit( uint64_t ullBorn );

#endif /* ESP_MEMORY_H */
