// Qualities of service. A queue remembers its own, and all run at one priority.
#pragma once

typedef enum {
  QOS_CLASS_UNSPECIFIED = 0x00,
  QOS_CLASS_BACKGROUND = 0x09,
  QOS_CLASS_UTILITY = 0x11,
  QOS_CLASS_DEFAULT = 0x15,
  QOS_CLASS_USER_INITIATED = 0x19,
  QOS_CLASS_USER_INTERACTIVE = 0x21,
} qos_class_t;

#define QOS_MIN_RELATIVE_PRIORITY (-15)
