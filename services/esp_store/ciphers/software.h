/*
 * Part of esp_cipher.c: AES from Mbed TLS. None of the library's calls can fail on these arguments.
 * SPDX-License-Identifier: Apache-2.0
 */

#include "mbedtls/aes.h"
#include "mbedtls/gcm.h"

#ifdef MBEDTLS_CIPHER_C
    #error \
        "QuietSwitch: with MBEDTLS_CIPHER_C, which CMAC needs, Mbed TLS's GCM uses the C library's heap. Use the accelerator for the ESP store, or no CMAC in software beside it."
#endif

typedef mbedtls_aes_context Aes_t;
typedef mbedtls_gcm_context Gcm_t;

static void prvKeyAes( Aes_t * pxAes, const void * pvKey, size_t uxBytes )
{
    mbedtls_aes_init( pxAes );
    mbedtls_aes_setkey_enc( pxAes, pvKey, 8U * uxBytes );
}

static void prvKeyGcm( Gcm_t * pxGcm, const void * pvKey, size_t uxBytes )
{
    mbedtls_gcm_init( pxGcm );
    mbedtls_gcm_setkey( pxGcm, MBEDTLS_CIPHER_ID_AES, pvKey, 8U * uxBytes );
}

#define prvClearCipher()

static void prvEncrypt( Aes_t * pxAes, const uint32_t * pulFrom, uint32_t * pulTo )
{
    mbedtls_aes_crypt_ecb( pxAes, MBEDTLS_AES_ENCRYPT, ( const uint8_t * ) pulFrom,
                           ( uint8_t * ) pulTo );
}

static void prvCbcMac( Aes_t * pxAes,
                       const uint32_t * pulBlocks,
                       size_t uxBlocks,
                       const uint32_t * pulLast,
                       uint32_t * pulMac )
{
    pulMac[ 0 ] = pulMac[ 1 ] = pulMac[ 2 ] = pulMac[ 3 ] = 0;

    for( size_t uxBlock = 0; uxBlock <= uxBlocks; uxBlock++ )
    {
        const uint32_t * pulNext = uxBlock < uxBlocks ? &pulBlocks[ 4U * uxBlock ] : pulLast;

        for( size_t ux = 0; ux < 4U; ux++ )
        {
            pulMac[ ux ] ^= pulNext[ ux ];
        }

        prvEncrypt( pxAes, pulMac, pulMac );
    }
}

static void prvCtr( Aes_t * pxAes, const uint32_t * pulNonce, uint32_t * pulText, size_t uxWords )
{
    uint32_t ulCounter[ 4 ] = { pulNonce[ 0 ], pulNonce[ 1 ], pulNonce[ 2 ], ulEspSwap( 1 ) };
    uint8_t ucPad[ 16 ];
    size_t uxUsed = 0;

    mbedtls_aes_crypt_ctr( pxAes, 4U * uxWords, &uxUsed, ( uint8_t * ) ulCounter, ucPad,
                           ( uint8_t * ) pulText, ( uint8_t * ) pulText );
}

static void prvGcm( Gcm_t * pxGcm,
                    const uint32_t * pulNonce,
                    EspPacket_t * pxPacket,
                    bool xEncrypt,
                    uint32_t * pulTag )
{
    uint8_t * pucText = ( uint8_t * ) pxPacket->ulText;

    mbedtls_gcm_crypt_and_tag( pxGcm, xEncrypt ? MBEDTLS_GCM_ENCRYPT : MBEDTLS_GCM_DECRYPT,
                               4U * pxPacket->uxTextWords, ( const uint8_t * ) pulNonce, 12,
                               ( const uint8_t * ) pxPacket->ulWords, 8, pucText, pucText, 16,
                               ( uint8_t * ) pulTag );
}
