package jcuda;

/** What is logged: failures from {@link #LOG_ERROR} on, and every call from {@link #LOG_TRACE}. */
public enum LogLevel {
  LOG_QUIET,
  LOG_ERROR,
  LOG_WARNING,
  LOG_INFO,
  LOG_DEBUG,
  LOG_TRACE,
  LOG_DEBUGTRACE
}
