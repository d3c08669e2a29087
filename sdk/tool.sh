#!/bin/sh
# Each tool in lib/metalloid/sdk/bin is a copy of this script.
exec "${0%/*}/../../../../bin/xcrun" "${0##*/}" "$@"
