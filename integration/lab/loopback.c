/*
 * Preloaded into the lab's servers, so that whatever they bind is on loopback. Several listeners
 * in Hive, Tez and Spark ignore their bind-host setting, and an open Hive runs anyone's code.
 */
#define _GNU_SOURCE
#include <netinet/in.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

int bind(int socket, __CONST_SOCKADDR_ARG wanted, socklen_t length) {
  int family = wanted.__sockaddr__->sa_family;
  if (family == AF_INET && length >= sizeof(struct sockaddr_in)) {
    struct sockaddr_in address = *wanted.__sockaddr_in__;
    if (ntohl(address.sin_addr.s_addr) >> 24 != IN_LOOPBACKNET) {
      address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    }
    return syscall(SYS_bind, socket, &address, sizeof address);
  }
  if (family == AF_INET6 && length >= sizeof(struct sockaddr_in6)) {
    struct sockaddr_in6 address = *wanted.__sockaddr_in6__;
    address.sin6_addr = in6addr_loopback;
    return syscall(SYS_bind, socket, &address, sizeof address);
  }
  return syscall(SYS_bind, socket, wanted.__sockaddr__, length);
}
