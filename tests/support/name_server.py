"""A DNS server on loopback, which dnspython takes for the system's."""

import socketserver
import threading

import dns.message
import dns.rcode
import dns.rdatatype
import dns.resolver
import dns.rrset


class NameServer(socketserver.UDPServer):
    """Only `zones` exist, and they have no addresses. `rcode`, if set, answers everything."""

    def __init__(self, monkeypatch):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.zones, self.rcode = {"org", "com", "uk", "co.uk", "example.org"}, None
        port, reset = self.server_address[1], dns.resolver.BaseResolver.reset

        def start_on_our_port(resolver, *_, **__):
            reset(resolver)
            resolver.port, resolver.nameservers = port, ["127.0.0.1"]

        monkeypatch.setattr(dns.resolver.BaseResolver, "__init__", start_on_our_port)
        threading.Thread(target=self.serve_forever, args=(0.005,), daemon=True).start()

    def close(self):
        self.shutdown()
        self.server_close()


class _Handler(socketserver.BaseRequestHandler):
    def handle(self):
        query = dns.message.from_wire(self.request[0])
        question, reply = query.question[0], dns.message.make_response(query, recursion_available=True)
        if self.server.rcode or question.name.to_text(omit_final_dot=True) not in self.server.zones:
            reply.set_rcode(self.server.rcode or dns.rcode.NXDOMAIN)
        elif question.rdtype == dns.rdatatype.NS:
            reply.answer.append(dns.rrset.from_text(question.name, 0, "IN", "NS", "ns.example.org."))
        self.request[1].sendto(reply.to_wire(), self.client_address)
