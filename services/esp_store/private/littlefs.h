/*
 * littlefs, as the service builds it.
 * SPDX-License-Identifier: Apache-2.0
 */

#ifndef ESP_LITTLEFS_H
#define ESP_LITTLEFS_H

#include "../../common/service.h"

#define LFS_NO_MALLOC
#define LFS_NO_DEBUG
#define LFS_NO_WARN
#define LFS_NO_ERROR
#define LFS_NAME_MAX 15

/* Whatever NDEBUG says, since an attacker writes this memory. */
#define LFS_ASSERT( xTest ) \
    ( ( xTest ) ? ( void ) 0 : prvStop( "the ESP store's file system contradicts itself" ) )

#include "lfs.h"

#endif /* ESP_LITTLEFS_H */
