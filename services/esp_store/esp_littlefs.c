/*
 * The unmodified source of littlefs, compiled with the service's settings.
 * SPDX-License-Identifier: Apache-2.0
 */

#include "private/littlefs.h"
#include "private/words.h"

/* With the C library's, copying would take most of the time of sending a record. */
static inline void prvCopy( void * pvTo, const void * pvFrom, size_t uxBytes )
{
    if( uxBytes == 1U )
    {
        *( uint8_t * ) pvTo = *( const uint8_t * ) pvFrom;
    }
    else if( ( ( uintptr_t ) pvTo | ( uintptr_t ) pvFrom | uxBytes ) % 4U == 0U )
    {
        prvCopyWords( pvTo, pvFrom, uxBytes / 4U );
    }
    else
    {
        memcpy( pvTo, pvFrom, uxBytes );
    }
}

#undef memcpy
#define memcpy prvCopy

#include "lfs.c"
#include "lfs_util.c"
