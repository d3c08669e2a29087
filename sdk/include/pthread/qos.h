// A thread remembers the quality of service that it asks for. Its priority stays the same.
#pragma once

#include <os/object.h>
#include <pthread.h>
#include <sys/qos.h>

OS_EXPORT int pthread_set_qos_class_self_np(qos_class_t quality, int relative_priority);
OS_EXPORT qos_class_t qos_class_self(void);
