/*
 * Puts each packet from the link through the ESP store's ciphers, and sends back what comes out.
 * tests/test_esp_vectors.py is the other end.
 * SPDX-License-Identifier: Apache-2.0
 */

#include <stdlib.h>

/* The service's own copy of that file is in the link too. */
#define vEspLoadKeys   vCopyLoadKeys
#define vEspForgetKeys vCopyForgetKeys
#define vEspSeal       vCopySeal
#define xEspOpen       xCopyOpen
#define xEspCheck      xCopyCheck
#define vEspSign       vCopySign
#define vEspPatch      vCopyPatch

#include "esp_cipher.c"

#include "board.h"

typedef struct
{
    uint32_t ulVerb, ulBytes;
    EspAssociation_t xAssociation;
    uint32_t ulData[];
} Order_t;

/* Whole words of ulData, from the SPI to the end of the integrity value, and back. */
static size_t prvSealOrOpen( const Order_t * pxOrder, uint32_t * pulResult )
{
    static EspPacket_t xPacket;
    size_t uxWords = pxOrder->ulBytes / 4U;

    prvCopyWords( xPacket.ulWords, pxOrder->ulData, uxWords );
    xPacket.uxTextWords = uxWords - espHEADER_WORDS - espICV_WORDS( pxOrder->xAssociation.eSuite );
    vEspLoadKeys( pxOrder->ulVerb == 'S' ? eEspSealing : eEspOpening, &pxOrder->xAssociation );

    if( pxOrder->ulVerb == 'S' )
    {
        vEspSeal( &xPacket );
    }
    else if( !xEspOpen( &xPacket ) )
    {
        return 0;
    }

    prvCopyWords( pulResult, xPacket.ulWords, uxWords );
    return uxWords;
}

/* A packet never has the lengths of RFC 3566's messages. */
static size_t prvMac( const Order_t * pxOrder, uint32_t * pulResult )
{
    static Xcbc_t xXcbc;

    prvKeyXcbc( &xXcbc, pxOrder->xAssociation.ucXcbcKey );
    prvXcbc( &xXcbc, pxOrder->ulData, pxOrder->ulBytes, pulResult );
    return 4;
}

int main( void )
{
    static uint32_t ulResult[ espHEADER_WORDS + espMOST_SEALED_WORDS ];
    const Order_t * pxOrder = ( const Order_t * ) QS_LINK_IN;
    uint32_t * pulReply = ( uint32_t * ) QS_LINK_OUT;

    for( ;; )
    {
        while( boardREGISTER( QS_LINK_RECEIVED ) == 0U )
        {
        }

        __asm__ volatile( "" ::: "memory" );

        size_t uxWords = ( pxOrder->ulVerb == 'M' ? prvMac : prvSealOrOpen )( pxOrder, ulResult );

        /* The verb first, since a reply cannot be empty. */
        prvCopyWords( pulReply, &pxOrder->ulVerb, 1 );
        prvCopyWords( &pulReply[ 1 ], ulResult, uxWords );
        boardREGISTER( QS_LINK_SEND ) = 4U + 4U * uxWords;
        boardREGISTER( QS_LINK_RECEIVED ) = 0;
    }
}
