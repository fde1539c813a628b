/** The native methods and their loader. Public only for Upsweep's other modules: not an API. */
package io.upsweep.internal;
