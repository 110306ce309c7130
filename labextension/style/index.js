import './sidebar.css';
import './outputs.css';
