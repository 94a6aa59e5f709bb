from pii.service.port import GatewayPort


def test_a_service_that_is_winding_down_still_knows_its_port():
    port = GatewayPort()
    number = port.socket.getsockname()[1]
    port.socket.close()
    assert port.number == port.routes().port == number
