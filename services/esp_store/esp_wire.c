/*
 * The headers before ESP's initialisation vector, and the link.
 * SPDX-License-Identifier: Apache-2.0
 */

#include <string.h>

#include "private/device.h"
#include "private/packet.h"

/* A packet has its IV, a UDP header and a trailer at the least. */
static bool prvTakeBody( EspPacket_t * pxPacket, EspSuite_t eSuite, size_t uxStart )
{
    size_t uxBytes = deviceRECEIVED - uxStart;

    pxPacket->uxTextWords = uxBytes / 4U - 2U - espICV_WORDS( eSuite );

    if( uxBytes % 4U != 0U || pxPacket->uxTextWords < espTEXT_WORDS( 0 ) ||
        pxPacket->uxTextWords > espTEXT_WORDS( espMOST_RECORD_BYTES ) )
    {
        return false;
    }

    for( size_t ux = 0; ux < uxBytes; ux++ )
    {
        ( ( uint8_t * ) &pxPacket->ulWords[ 2 ] )[ ux ] = deviceINBOX[ uxStart + ux ];
    }

    return true;
}

static bool prvInboxHas( size_t uxStart, const uint8_t * pucBytes, size_t uxBytes )
{
    for( size_t ux = 0; ux < uxBytes; ux++ )
    {
        if( deviceINBOX[ uxStart + ux ] != pucBytes[ ux ] )
        {
            return false;
        }
    }

    return true;
}

#define wireBODY_WORDS( uxTextWords, eSuite ) ( 2U + ( uxTextWords ) + espICV_WORDS( eSuite ) )

#if configESP_WIRE == esp6LOWPAN
    #include "private/wire_6lowpan.h"
#else
    #include "private/wire_ipv6.h"
#endif
