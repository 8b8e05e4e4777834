/*
 * The two suites: AES-GCM (RFC 4106), and AES-CTR (RFC 3686) with AES-XCBC-MAC-96 (RFC 3566).
 * SPDX-License-Identifier: Apache-2.0
 */

#include <string.h>

#include "private/packet.h"

/*
 * A file of ciphers/ defines Aes_t, Gcm_t and these functions. A nonce is three words, and the
 * block counter behind it starts at 1.
 *
 *     prvKeyAes( pxAes, pvKey, uxBytes ), prvKeyGcm( pxGcm, pvKey, uxBytes )
 *     prvCbcMac( pxAes, pulBlocks, uxBlocks, pulLast, pulMac )  over the blocks, and one more
 *     prvCtr( pxAes, pulNonce, pulText, uxWords )
 *     prvGcm( pxGcm, pulNonce, pxPacket, xEncrypt, pulTag )
 *     prvClearCipher()                                          wipes any key in hardware
 */
#if configESP_ACCELERATOR
    #include "ciphers/accelerated.h"
#else
    #include "ciphers/software.h"
#endif

/* The preprocessor takes a misspelt word for 0; the compiler does not. */
_Static_assert( ( configESP_ACCELERATOR ) >= 0, "configESP_ACCELERATOR is 0 or 1" );

typedef struct
{
    Aes_t xK1;
    uint32_t ulK2[ 4 ], ulK3[ 4 ];
} Xcbc_t;

typedef struct
{
    const EspAssociation_t * pxAssociation; /* NULL if all is wiped */
    uint32_t ulSalt;
    union
    {
        Gcm_t xGcm;
        struct
        {
            Aes_t xCtr;
            Xcbc_t xXcbc;
        };
    };
} Keys_t;

static Keys_t xKeys[ 2 ];

#define cipherNONCE( pxKeys, pxPacket ) \
    ( ( uint32_t[] ){ ( pxKeys )->ulSalt, ( pxPacket )->ulIv[ 0 ], ( pxPacket )->ulIv[ 1 ] } )

static void prvDerive( Xcbc_t * pxXcbc, uint32_t ulFill, uint32_t * pulKey )
{
    prvCbcMac( &pxXcbc->xK1, NULL, 0, ( uint32_t[] ){ ulFill, ulFill, ulFill, ulFill }, pulKey );
}

static void prvKeyXcbc( Xcbc_t * pxXcbc, const void * pvKey )
{
    uint32_t ulK1[ 4 ];

    prvKeyAes( &pxXcbc->xK1, pvKey, sizeof( ulK1 ) );
    prvDerive( pxXcbc, 0x01010101, ulK1 );
    prvDerive( pxXcbc, 0x02020202, pxXcbc->ulK2 );
    prvDerive( pxXcbc, 0x03030303, pxXcbc->ulK3 );
    prvKeyAes( &pxXcbc->xK1, ulK1, sizeof( ulK1 ) );
    prvWipe( ulK1, sizeof( ulK1 ) );
}

/* Four words come out, of which ESP takes three. */
static void prvXcbc( Xcbc_t * pxXcbc, const uint32_t * pulData, size_t uxBytes, uint32_t * pulMac )
{
    size_t uxBlocks = uxBytes == 0U ? 0U : ( uxBytes - 1U ) / 16U,
           uxRest = uxBytes - 16U * uxBlocks;
    const uint32_t * pulRest = &pulData[ 4U * uxBlocks ];
    uint32_t ulLast[ 4 ];

    prvCopyWords( ulLast, uxRest == 16U ? pxXcbc->ulK2 : pxXcbc->ulK3, 4 );

    for( size_t ux = 0; ux < uxRest / 4U; ux++ )
    {
        ulLast[ ux ] ^= pulRest[ ux ];
    }

    if( uxRest < 16U )
    {
        uint32_t ulBit = 1UL << 8U * ( uxRest % 4U );
        uint32_t ulPart = uxRest % 4U ? pulRest[ uxRest / 4U ] & ( ulBit - 1U ) : 0U;

        ulLast[ uxRest / 4U ] ^= ulPart | 0x80U * ulBit;
    }

    prvCbcMac( &pxXcbc->xK1, pulData, uxBlocks, ulLast, pulMac );
}

static void prvXcbcOfPacket( Keys_t * pxKeys, const EspPacket_t * pxPacket, uint32_t * pulMac )
{
    prvXcbc( &pxKeys->xXcbc, pxPacket->ulWords, 4U * ( espHEADER_WORDS + pxPacket->uxTextWords ),
             pulMac );
}

/* In constant time. */
static bool prvHasIcv( const EspPacket_t * pxPacket, const uint32_t * pulIcv, size_t uxWords )
{
    uint32_t ulDifference = 0;

    for( size_t ux = 0; ux < uxWords; ux++ )
    {
        ulDifference |= espICV( pxPacket )[ ux ] ^ pulIcv[ ux ];
    }

    return ulDifference == 0U;
}

void vEspLoadKeys( EspKeys_t eKeys, const EspAssociation_t * pxAssociation )
{
    Keys_t * pxKeys = &xKeys[ eKeys ];
    size_t uxBytes = pxAssociation->ulKeyBytes - sizeof( pxKeys->ulSalt );

    pxKeys->pxAssociation = pxAssociation;
    prvCopyWords( &pxKeys->ulSalt, &pxAssociation->ucKey[ uxBytes ], 1 );

    if( pxAssociation->eSuite == eEspGcm )
    {
        prvKeyGcm( &pxKeys->xGcm, pxAssociation->ucKey, uxBytes );
    }
    else
    {
        prvKeyAes( &pxKeys->xCtr, pxAssociation->ucKey, uxBytes );
        prvKeyXcbc( &pxKeys->xXcbc, pxAssociation->ucXcbcKey );
    }
}

void vEspForgetKeys( void )
{
    for( Keys_t * pxKeys = xKeys; pxKeys < &xKeys[ 2 ]; pxKeys++ )
    {
        if( pxKeys->pxAssociation != NULL )
        {
            prvWipe( pxKeys, sizeof( *pxKeys ) );
            prvClearCipher();
        }
    }
}

void vEspSeal( EspPacket_t * pxPacket )
{
    Keys_t * pxKeys = &xKeys[ eEspSealing ];
    const uint32_t * pulNonce = cipherNONCE( pxKeys, pxPacket );

    if( pxKeys->pxAssociation->eSuite == eEspGcm )
    {
        prvGcm( &pxKeys->xGcm, pulNonce, pxPacket, true, espICV( pxPacket ) );
    }
    else
    {
        prvCtr( &pxKeys->xCtr, pulNonce, pxPacket->ulText, pxPacket->uxTextWords );
        prvXcbcOfPacket( pxKeys, pxPacket, espICV( pxPacket ) );
    }
}

bool xEspOpen( EspPacket_t * pxPacket )
{
    Keys_t * pxKeys = &xKeys[ eEspOpening ];
    const uint32_t * pulNonce = cipherNONCE( pxKeys, pxPacket );
    uint32_t ulTag[ 4 ];

    if( pxKeys->pxAssociation->eSuite == eEspGcm )
    {
        prvGcm( &pxKeys->xGcm, pulNonce, pxPacket, false, ulTag );
        return prvHasIcv( pxPacket, ulTag, espICV_WORDS( eEspGcm ) );
    }

    if( !xEspCheck( pxPacket ) )
    {
        return false;
    }

    prvCtr( &pxKeys->xCtr, pulNonce, pxPacket->ulText, pxPacket->uxTextWords );
    return true;
}

bool xEspCheck( const EspPacket_t * pxPacket )
{
    uint32_t ulMac[ 4 ];

    prvXcbcOfPacket( &xKeys[ eEspOpening ], pxPacket, ulMac );
    return prvHasIcv( pxPacket, ulMac, espICV_WORDS( eEspCtrXcbc ) );
}

void vEspSign( EspPacket_t * pxPacket )
{
    prvXcbcOfPacket( &xKeys[ eEspOpening ], pxPacket, espICV( pxPacket ) );
}

/* One block of key stream serves both to decrypt the checksum and to encrypt the new one. */
void vEspPatch( EspPacket_t * pxPacket, const uint8_t * pucFrom, const uint8_t * pucTo )
{
    Keys_t * pxKeys = &xKeys[ eEspOpening ];
    uint32_t ulPad[ 2 ] = { 0, 0 };

    prvCtr( &pxKeys->xCtr, cipherNONCE( pxKeys, pxPacket ), ulPad, 2 );
    pxPacket->ulText[ 1 ] =
        ulEspRedirect( pxPacket->ulText[ 1 ] ^ ulPad[ 1 ], pucFrom, pucTo ) ^ ulPad[ 1 ];
}
