#pragma once

// The library is built with hidden symbols; this marks the ones that programs may link to.
#define UPSWEEP_API __attribute__((visibility("default")))
