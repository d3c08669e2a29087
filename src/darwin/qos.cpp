#include <pthread/qos.h>

#include <cerrno>

namespace {

thread_local qos_class_t qualityOfThread = QOS_CLASS_DEFAULT;

} // namespace

int pthread_set_qos_class_self_np(qos_class_t quality, int relative_priority) {
  if (quality == QOS_CLASS_UNSPECIFIED || relative_priority > 0 || relative_priority < QOS_MIN_RELATIVE_PRIORITY)
    return EINVAL;
  qualityOfThread = quality;
  return 0;
}

qos_class_t qos_class_self() { return qualityOfThread; }
