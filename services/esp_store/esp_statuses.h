/*
 * Each status, and what it means. An answer carries the number, so new ones go at the end.
 * `quietswitch esp` reads this list too.
 * SPDX-License-Identifier: Apache-2.0
 */

/* clang-format off */
#define espEACH_STATUS( X ) \
    X( eEspOk, "done" ) \
    X( eEspDamaged, "stored data has been changed or moved" ) \
    X( eEspMissing, "a record that was acknowledged is gone from the memory" ) \
    X( eEspNoFile, "there is no such file" ) \
    X( eEspNoRecord, "the file has no such record; they count from 1" ) \
    X( eEspExists, "that file exists already" ) \
    X( eEspFull, "the store is full" ) \
    X( eEspTooLarge, "the record is too large for its file, its buffer or a frame" ) \
    X( eEspSpent, "the association's sequence numbers are spent; it needs a new SPI and key" ) \
    X( eEspNoAssociation, "the node has no association with that SPI" ) \
    X( eEspOtherKey, "the association has other keys or addresses than when the file was made" ) \
    X( eEspInUse, "that association belongs to a file already, or to requests or answers" ) \
    X( eEspNotWithGcm, "modes B and C would use a nonce twice under GCM; use mode D or A" ) \
    X( eEspBadArgument, "an argument is out of range" ) \
    X( eEspMalformed, "the request is malformed, or is not sealed with the node's key for requests" ) \
    X( eEspNoRequest, "no request is waiting" ) \
    X( eEspUnreadable, "the store's file system is erased, damaged or of another size" ) \
    X( eEspForeign, "the memory holds another device's store, or other data" ) \
    X( eEspLaterFormat, "the store is of a later format than this firmware reads" ) \
    X( eEspNotStarted, "eEspStart has not been called with valid associations" ) \
    X( eEspWithGaps, "done, but some records were damaged or missing, and those are now missing" ) \
    X( eEspNotErased, "done, but damage to the file system kept the old records from being erased" )
/* clang-format on */
