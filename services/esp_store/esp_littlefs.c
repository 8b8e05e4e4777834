/*
 * The unmodified source of littlefs, compiled with the service's settings.
 * SPDX-License-Identifier: Apache-2.0
 */

#include "private/littlefs.h"
#include "private/words.h"

/* The C library's functions go byte by byte, and would take most of littlefs's time. */

#define littlefsARE_WORDS( pvOne, pvOther, uxBytes ) \
    ( ( ( uintptr_t ) ( pvOne ) | ( uintptr_t ) ( pvOther ) | ( uxBytes ) ) % 4U == 0U )

static inline void prvCopy( void * pvTo, const void * pvFrom, size_t uxBytes )
{
    if( littlefsARE_WORDS( pvTo, pvFrom, uxBytes ) )
    {
        prvCopyWords( pvTo, pvFrom, uxBytes / 4U );
    }
    else
    {
        memcpy( pvTo, pvFrom, uxBytes );
    }
}

static inline void prvFill( void * pvTo, int iByte, size_t uxBytes )
{
    if( littlefsARE_WORDS( pvTo, 0, uxBytes ) )
    {
        prvFillWords( pvTo, ( uint8_t ) iByte * 0x01010101UL, uxBytes / 4U );
    }
    else
    {
        memset( pvTo, iByte, uxBytes );
    }
}

/* littlefs checks what it has written in pieces of 8 bytes. */
static inline int prvCompare( const void * pvOne, const void * pvOther, size_t uxBytes )
{
    const EspWord_t *pulOne = pvOne, *pulOther = pvOther;

    return uxBytes == 8U && littlefsARE_WORDS( pvOne, pvOther, 0 ) &&
                   pulOne[ 0 ] == pulOther[ 0 ] && pulOne[ 1 ] == pulOther[ 1 ]
               ? 0
               : memcmp( pvOne, pvOther, uxBytes );
}

#undef memcpy
#undef memset
#undef memcmp
#define memcpy prvCopy
#define memset prvFill
#define memcmp prvCompare

/* These two tags make littlefs follow pointers, and it obeys them even in a block that an attacker
 * has written. They serve renaming and the attributes of open files, which the service never uses.
 */
#define LFS_FROM_MOVE      LFS_FROM_NOOP
#define LFS_FROM_USERATTRS LFS_FROM_NOOP

#include "lfs.c"
#include "lfs_util.c"
