/*
 * Moving aligned memory a word at a time. The C library goes byte by byte.
 * SPDX-License-Identifier: Apache-2.0
 */

#ifndef ESP_WORDS_H
#define ESP_WORDS_H

#include <stddef.h>
#include <stdint.h>

/* Volatile, or the compiler would make the loops into calls of that library again. */
typedef volatile uint32_t __attribute__( ( may_alias ) ) EspWord_t;

static inline void
prvCopyWords( volatile void * pvTo, const volatile void * pvFrom, size_t uxWords )
{
    EspWord_t * pulTo = pvTo;
    const EspWord_t * pulFrom = pvFrom;

    for( const EspWord_t * pulEnd = pulFrom + ( uxWords & ~3U ); pulFrom != pulEnd;
         pulFrom += 4, pulTo += 4 )
    {
        pulTo[ 0 ] = pulFrom[ 0 ];
        pulTo[ 1 ] = pulFrom[ 1 ];
        pulTo[ 2 ] = pulFrom[ 2 ];
        pulTo[ 3 ] = pulFrom[ 3 ];
    }

    for( const EspWord_t * pulEnd = pulFrom + uxWords % 4U; pulFrom != pulEnd; )
    {
        *pulTo++ = *pulFrom++;
    }
}

static inline void prvFillWords( volatile void * pvTo, uint32_t ulWord, size_t uxWords )
{
#pragma GCC unroll 4
    for( size_t ux = 0; ux < uxWords; ux++ )
    {
        ( ( EspWord_t * ) pvTo )[ ux ] = ulWord;
    }
}

#define prvWipe( pvData, uxBytes ) prvFillWords( pvData, 0, ( uxBytes ) / 4U )

#endif /* ESP_WORDS_H */
