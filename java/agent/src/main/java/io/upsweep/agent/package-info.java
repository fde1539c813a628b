/**
 * The Java agent. This package is all that an application's class path gains; Upsweep, ASM and
 * {@code io.upsweep.agent.engine} live in a class loader of their own. None of it is API.
 *
 * <p>Code that runs at start-up uses no lambdas, whose first use costs tens of milliseconds.
 */
package io.upsweep.agent;
