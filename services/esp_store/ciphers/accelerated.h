/*
 * Part of esp_cipher.c: AES on the SoC's accelerator. That holds one key, which is loaded only when
 * another is needed. Its key stream for GCM serves counter mode too.
 * SPDX-License-Identifier: Apache-2.0
 */

#include "../private/device.h"

#define aesREGISTER( name ) deviceWORDS( QS_AES_##name )

#define aesBUSY      1U
#define aesNO_STREAM 2U

typedef struct
{
    size_t uxWords;
    uint32_t ulWords[ 8 ];
} Aes_t;

typedef Aes_t Gcm_t;

static const Aes_t * pxLoaded;

static inline void prvAwait( uint32_t ulFlags )
{
    while( *aesREGISTER( COMMAND ) & ulFlags )
    {
    }
}

static void prvKeyAes( Aes_t * pxAes, const void * pvKey, size_t uxBytes )
{
    pxAes->uxWords = uxBytes / 4U;
    prvCopyWords( pxAes->ulWords, pvKey, pxAes->uxWords );
    pxLoaded = NULL;
}

#define prvKeyGcm prvKeyAes

static void prvClearCipher( void )
{
    *aesREGISTER( COMMAND ) = QS_AES_DO_CLEAR;
    pxLoaded = NULL;
}

static void prvSelect( const Aes_t * pxAes )
{
    if( pxLoaded != pxAes )
    {
        prvClearCipher();
        prvCopyWords( aesREGISTER( KEY ), pxAes->ulWords, pxAes->uxWords );
        *aesREGISTER( COMMAND ) = pxAes->uxWords == 4U ? QS_AES_DO_KEY_128 : QS_AES_DO_KEY_256;
        pxLoaded = pxAes;
        prvAwait( aesBUSY );
    }
}

static inline void prvAbsorbBlock( uint32_t ul0, uint32_t ul1, uint32_t ul2, uint32_t ul3 )
{
    *aesREGISTER( ABSORB ) = ul0;
    *aesREGISTER( ABSORB ) = ul1;
    *aesREGISTER( ABSORB ) = ul2;
    prvAwait( aesBUSY );
    *aesREGISTER( ABSORB ) = ul3;
}

/* Zeros fill the last block. */
static void prvAbsorb( const uint32_t * pulWords, size_t uxWords )
{
    for( ; uxWords >= 4U; uxWords -= 4U, pulWords += 4 )
    {
        prvAbsorbBlock( pulWords[ 0 ], pulWords[ 1 ], pulWords[ 2 ], pulWords[ 3 ] );
    }

    if( uxWords != 0U )
    {
        prvAbsorbBlock( pulWords[ 0 ], uxWords > 1U ? pulWords[ 1 ] : 0U,
                        uxWords > 2U ? pulWords[ 2 ] : 0U, 0 );
    }
}

static void prvCbcMac( Aes_t * pxAes,
                       const uint32_t * pulBlocks,
                       size_t uxBlocks,
                       const uint32_t * pulLast,
                       uint32_t * pulMac )
{
    prvSelect( pxAes );
    *aesREGISTER( COMMAND ) = QS_AES_DO_CBC_MAC;
    prvAbsorb( pulBlocks, 4U * uxBlocks );
    prvAbsorb( pulLast, 4 );
    prvAwait( aesBUSY );
    prvCopyWords( pulMac, aesREGISTER( RESULT ), 4 );
}

static void prvStartStream( const Aes_t * pxAes, const uint32_t * pulNonce )
{
    prvSelect( pxAes );

    /* A stream that still ran would step the counter that is being written. */
    *aesREGISTER( COMMAND ) = QS_AES_DO_CBC_MAC;
    prvCopyWords( aesREGISTER( BLOCK ), pulNonce, 3 );
    aesREGISTER( BLOCK )[ 3 ] = ulEspSwap( 1 );
    *aesREGISTER( COMMAND ) = QS_AES_DO_GCM;

    /* Until the hash has its key, aesNO_STREAM is clear although there is no stream. */
    prvAwait( aesBUSY );
}

static void prvXorStream( uint32_t * pulWords, size_t uxWords )
{
    for( ; uxWords >= 4U; uxWords -= 4U, pulWords += 4 )
    {
        prvAwait( aesNO_STREAM );
        pulWords[ 0 ] ^= *aesREGISTER( STREAM );
        pulWords[ 1 ] ^= *aesREGISTER( STREAM );
        pulWords[ 2 ] ^= *aesREGISTER( STREAM );
        pulWords[ 3 ] ^= *aesREGISTER( STREAM );
    }

    for( ; uxWords != 0U; uxWords-- )
    {
        prvAwait( aesNO_STREAM );
        *pulWords++ ^= *aesREGISTER( STREAM );
    }
}

static void prvCtr( Aes_t * pxAes, const uint32_t * pulNonce, uint32_t * pulText, size_t uxWords )
{
    prvStartStream( pxAes, pulNonce );
    prvXorStream( pulText, uxWords );
}

static void prvGcm( Gcm_t * pxGcm,
                    const uint32_t * pulNonce,
                    EspPacket_t * pxPacket,
                    bool xEncrypt,
                    uint32_t * pulTag )
{
    size_t uxWords = pxPacket->uxTextWords;

    prvStartStream( pxGcm, pulNonce );
    pulTag[ 0 ] = pulTag[ 1 ] = pulTag[ 2 ] = pulTag[ 3 ] = 0;
    prvXorStream( pulTag, 4 );
    prvAbsorbBlock( pxPacket->ulSpi, pxPacket->ulSequence, 0, 0 );

    if( xEncrypt )
    {
        prvXorStream( pxPacket->ulText, uxWords );
        prvAbsorb( pxPacket->ulText, uxWords );
    }
    else
    {
        prvAbsorb( pxPacket->ulText, uxWords );
        prvXorStream( pxPacket->ulText, uxWords );
    }

    prvAbsorbBlock( 0, ulEspSwap( 64 ), 0, ulEspSwap( 32U * uxWords ) );
    prvAwait( aesBUSY );

    for( size_t ux = 0; ux < 4U; ux++ )
    {
        pulTag[ ux ] ^= aesREGISTER( RESULT )[ ux ];
    }
}
