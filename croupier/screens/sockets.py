"""A Qt socket to a table's staff port, with TLS if the target asks for it."""

from typing import Final

from PySide6.QtCore import QObject
from PySide6.QtNetwork import QNetworkProxy, QSslCertificate, QSslError, QSslSocket, QTcpSocket

from croupier.errors import CroupierError
from croupier.link.target import Target

_NO_AUTHORITY: Final = frozenset(
    {
        QSslError.SslError.SelfSignedCertificate,
        QSslError.SslError.SelfSignedCertificateInChain,
        QSslError.SslError.UnableToGetIssuerCertificate,
        QSslError.SslError.UnableToGetLocalIssuerCertificate,
        QSslError.SslError.UnableToVerifyFirstCertificate,
        QSslError.SslError.CertificateUntrusted,
    }
)


class Dialler:
    def __init__(self, target: Target) -> None:
        self._target = target
        self._trusted: list[QSslCertificate] = []
        if target.tls and not QSslSocket.supportsSsl():
            raise CroupierError("Qt finds no TLS library on this machine: install OpenSSL 3.")
        if target.trusted is not None:
            self._trusted = QSslCertificate.fromData(target.trusted.read_bytes())
            if not self._trusted:
                raise CroupierError(f"{target.trusted} holds no certificate in PEM form.")

    def socket(self, parent: QObject) -> QTcpSocket:
        socket = self._secure_socket(parent) if self._target.tls else QTcpSocket(parent)
        socket.setProxy(QNetworkProxy(QNetworkProxy.ProxyType.NoProxy))
        return socket

    def dial(self, socket: QTcpSocket) -> None:
        """What is written to a TLS socket waits until the table has proved who it is."""
        if isinstance(socket, QSslSocket):
            socket.connectToHostEncrypted(*self._target.address)
        else:
            socket.connectToHost(*self._target.address)

    def _secure_socket(self, parent: QObject) -> QSslSocket:
        socket = QSslSocket(parent)
        if self._trusted:
            configuration = socket.sslConfiguration()
            configuration.setCaCertificates(self._trusted)
            socket.setSslConfiguration(configuration)
            socket.sslErrors.connect(lambda errors: self._excuse(socket, errors))
        return socket

    def _excuse(self, socket: QSslSocket, errors: list[QSslError]) -> None:
        """The very certificate that we were told to trust needs no authority behind it."""
        if socket.peerCertificate() not in self._trusted:
            return
        excused = set(_NO_AUTHORITY)
        if self._target.pinned:
            excused.add(QSslError.SslError.HostNameMismatch)
        if all(error.error() in excused for error in errors):
            socket.ignoreSslErrors()
