/*
 * As MBEDTLS_CONFIG_FILE: the least of Mbed TLS that the chosen services need.
 * SPDX-License-Identifier: Apache-2.0
 */

#include "../attest/attest_options.h"
#include "../checkpoint/checkpoint_options.h"
#include "../esp_store/esp_options.h"

#define MBEDTLS_PLATFORM_ZEROIZE_ALT

#if defined( checkpointUSES_MBEDTLS ) && configCHECKPOINT_PROTECTION == checkpointAES_GCM || \
    defined( espUSES_MBEDTLS )
    #define MBEDTLS_GCM_C
#endif

#ifdef espUSES_MBEDTLS
    #define MBEDTLS_CIPHER_MODE_CTR
#endif

#if defined( checkpointUSES_MBEDTLS ) && configCHECKPOINT_PROTECTION == checkpointAES_CMAC || \
    defined( attestUSES_MBEDTLS ) && configATTEST_MAC == attestAES_CMAC
    #define MBEDTLS_CIPHER_C
    #define MBEDTLS_CMAC_C
#endif

#if defined( attestUSES_MBEDTLS ) && configATTEST_MAC == attestHMAC_SHA256
    #define MBEDTLS_MD_C
    #define MBEDTLS_SHA256_C
#endif

#if defined( MBEDTLS_GCM_C ) || defined( MBEDTLS_CMAC_C )
    #define MBEDTLS_AES_C
    #define MBEDTLS_AES_ROM_TABLES
    #ifdef checkpointBENCH_CIPHER
        #define MBEDTLS_CIPHER_MODE_CBC
    #else
        #define MBEDTLS_BLOCK_CIPHER_NO_DECRYPT
    #endif
#endif
